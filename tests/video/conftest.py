import pytest

from videos import conversation


@pytest.fixture(scope="session")
def talk(tmp_path_factory):
    return conversation(tmp_path_factory.mktemp("talk") / "talk.mp4")
