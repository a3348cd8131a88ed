"""The systems that find a culprit, by name: to train, to store, and to run on labelled cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from castlist.baselines.frermann.inputs import Inputs
from castlist.baselines.frermann.simple import Crf, pronoun_marks
from castlist.cases import Case
from castlist.errors import InputError
from castlist.evaluation.crime.culprits import Followed
from castlist.methods import needing_extra
from castlist.readers.csi import LABEL
from castlist.runtime.archive import Archive, read_archive
from castlist.runtime.catalog import DETECTIVE
from castlist.settings import Training
from castlist.story import Segment
from castlist.text.model import shipped_text_model
from castlist.training.crime.dossier import Dossier, compile_dossier, hear_case
from castlist.weights import Weights
from castlist.whodunit import storage
from castlist.whodunit.inquiry import Inquiry
from castlist.whodunit.reasoning import Reasoning

_NEURAL = ("mlp", "lstm")
SYSTEMS = (
    *("detective", "detective+time", "pro", "crf"),
    *(kind + extra for kind in _NEURAL for extra in ("", "+V", "+A", "+V+A")),
)
_LEAST_EPISODES = 4


class Published(Protocol):
    def marks(self, case: Case, inputs: Inputs) -> list[bool]: ...

    def pack(self) -> Archive: ...


class _Pronouns:
    def marks(self, case: Case, inputs: Inputs) -> list[bool]:
        return pronoun_marks(case)

    def pack(self) -> Archive:
        return Archive("pro", {}, {})


System = Reasoning | Published


@dataclass
class Bench:
    """It reads each case with the text model once, however many systems are trained on it."""

    training: Training
    _dossiers: dict[tuple[Segment, ...], Dossier] = field(default_factory=dict)

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.training.glove, self.training.features, self.training.frame_model)

    def fit(self, name: str, cases: Sequence[Case], seed: int = 0) -> System:
        kind, _, extras = name.partition("+")
        if kind == "pro":
            return _Pronouns()
        marked = {case.episode for case in cases if any(case.labels)}
        if len(marked) < _LEAST_EPISODES:
            cause = f"only {len(marked)} of the episodes to learn from have a marked word"
            raise InputError(self.training.label, cause, f"Label at least {_LEAST_EPISODES}")
        if kind == "detective":
            with needing_extra("train"):
                from castlist.training.crime.fitting import fit_reasoning

            return fit_reasoning(list(map(self.dossier, cases)), self._crime(), bool(extras))
        with needing_extra("paper"):
            if kind == "crf":
                return Crf.fit(cases)
            from castlist.baselines.frermann.neural import Neural

            return Neural.fit(kind, extras, cases, self.inputs, seed, self.training.epochs)

    def dossier(self, case: Case) -> Dossier:
        key = tuple(sentence.segment for sentence in case.sentences)
        if key not in self._dossiers:
            self._dossiers[key] = compile_dossier(case, hear_case(shipped_text_model(), case))
        return self._dossiers[key]

    def follow(self, reasoning: Reasoning, case: Case) -> Followed:
        dossier, inquiry = self.dossier(case), Inquiry()
        verdicts = [
            inquiry.weigh(reasoning, sentence.segment, heard)
            for sentence, heard in zip(case.sentences, dossier.heard, strict=True)
        ]
        return Followed(case, verdicts, {f"c{who}": own for who, own in dossier.speakers.items()})

    def _crime(self) -> Weights:
        """Whether there is a crime at all cannot be learnt from a series that always has one."""
        if self.training.label != LABEL:
            return {"bias": 5.0}  # Another question is taken always to have an answer.
        return storage.unpack_reasoning(read_archive(DETECTIVE, storage.MODEL)).crime


def check_names(names: Sequence[str]) -> None:
    for name in names:
        if name not in SYSTEMS:
            raise InputError("system", f"{name!r} is not a choice", f"Use {', '.join(SYSTEMS)}")


def pack(system: System) -> Archive:
    return storage.pack_reasoning(system) if isinstance(system, Reasoning) else system.pack()


def load(path: Path) -> System:
    archive = read_archive(path, storage.MODEL, "pro", "crf", *_NEURAL)
    if archive.kind == storage.MODEL:
        return storage.unpack_reasoning(archive)
    if archive.kind not in _NEURAL:
        return Crf(archive.arrays["model"].tobytes()) if archive.arrays else _Pronouns()
    with needing_extra("paper"):
        from castlist.baselines.frermann.neural import Neural

    return Neural.unpack(archive)
