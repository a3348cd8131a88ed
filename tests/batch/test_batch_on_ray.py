import os
import signal
from contextlib import suppress
from ipaddress import ip_address

import psutil
import pytest
from batch_helpers import Mishaps, contents, listed, until, write_tales

from castlist.batch.run import run_batch

pytestmark = pytest.mark.extras


def test_ray_gives_the_same_files_though_its_workers_die(tmp_path):
    names = [f"{number}.txt" for number in range(10, 50)]
    names += ["20-poison.txt", "30-orphan.txt", "40-slow.txt"]
    corpus, out = write_tales(tmp_path / "corpus", names), tmp_path / "ray"
    mishaps = Mishaps(tmp_path / "mishaps")
    process = mishaps.start(corpus, "--out", out, "--ray", "local", "--workers", 2)
    try:
        until(lambda: mishaps.has_reached("40-slow.txt") or process.poll() is not None)
        family, addresses = psutil.Process(process.pid).children(recursive=True), []
        for member in [psutil.Process(process.pid), *family]:
            with suppress(psutil.NoSuchProcess):
                assert not any(word.endswith("dashboard.py") for word in member.cmdline())
                addresses += [ip_address(one.laddr.ip) for one in member.net_connections()]
        assert addresses
        assert all((getattr(one, "ipv4_mapped", None) or one).is_loopback for one in addresses)
        os.kill(int((mishaps.folder / "40-slow.txt.seen").read_text()), signal.SIGKILL)
        printed, complaint = process.communicate()
    finally:
        process.kill()
    assert "42 analysed, 0 done before, 1 failed" in printed, complaint
    assert mishaps.has_reached("30-orphan.txt")  # Its worker killed the actor.
    [failure] = listed(out, "failures.jsonl")
    assert "20-poison.txt: its worker died" in failure["error"]
    assert (
        len(mishaps.workers()) <= 2 + 2 * 3 + 2
    )  # The models are loaded again only after a death.

    (corpus / "20-poison.txt").unlink()
    (out / "failures.jsonl").unlink()
    run_batch(corpus, tmp_path / "cores")
    assert contents(out) == contents(tmp_path / "cores")
