import os
from pathlib import Path

import pytest
from hypothesis import settings

import castlist
from helpers import EXAMPLE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of corpora. docs/data.md says what goes in it."""
    if not os.environ.get("CASTLIST_DATA"):
        pytest.skip("set CASTLIST_DATA to the folder of corpora")
    return Path(os.environ["CASTLIST_DATA"]).resolve()


@pytest.fixture(scope="session")
def launch_day():
    return castlist.analyze(EXAMPLE)
