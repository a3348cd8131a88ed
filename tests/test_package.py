import os
import subprocess
import sys
import zipfile

import onnx

from castlist.runtime.catalog import SHIPPED
from helpers import EXAMPLE, ROOT


def test_the_wheel_alone_analyses_a_photo_story(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 40_000_000
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    assert (site / "castlist/py.typed").exists()
    code = "import castlist.cli; print(castlist.__file__); castlist.cli.main()"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, "analyze", EXAMPLE, "--out", tmp_path],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
    )
    assert printed.startswith(bytes(site))
    assert "Nora" in (tmp_path / "launch-day.html").read_text("utf-8")


def test_shipped_graphs_hold_no_stack_traces():
    for path in SHIPPED.glob("*.onnx"):
        assert not any(node.metadata_props for node in onnx.load(path).graph.node), path.name
        assert b"site-packages" not in path.read_bytes()
