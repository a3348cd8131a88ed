"""What users saved with any release still opens, and means what it meant."""

from pathlib import Path

import pytest

from castlist import Detective


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name
)
def test_a_model_and_a_state(folder):
    """The model has learnt that whoever sweats did it. The state is 45 lines into a story."""
    detective = Detective(folder / "model.safetensors", folder / "state.safetensors")
    verdict = detective.read("Pavel: i keep sweating")
    assert (verdict.segment, verdict.mentions_culprit) == (45, True)
    assert [(one.name, round(one.p)) for one in verdict.suspects[:2]] == [("Pavel", 1), ("Rosa", 0)]
    assert verdict.suspects[0].evidence == (34, 37, 40, 43, 45)
