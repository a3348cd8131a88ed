"""The systems that find a culprit, by name: to train, to store, and to run on labelled cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Self

from castlist.baselines.frermann.following import Published
from castlist.baselines.frermann.inputs import Inputs
from castlist.baselines.frermann.simple import Crf, Pronouns
from castlist.cases import Case
from castlist.errors import InputError
from castlist.evaluation.crime.culprits import Followed
from castlist.methods import needing_extra
from castlist.readers.csi import LABEL
from castlist.runtime.archive import Archive, read_archive
from castlist.runtime.catalog import DETECTIVE, DINO
from castlist.settings import Training
from castlist.text.model import shipped_text_model
from castlist.training.crime.dossier import Dossier, compile_dossier, hear_case
from castlist.weights import Weights
from castlist.whodunit import storage
from castlist.whodunit.inquiry import Inquiry
from castlist.whodunit.reasoning import Reasoning
from castlist.whodunit.senses import Senses

NEURAL = ("mlp", "lstm")
KINDS = (storage.MODEL, "pro", "crf", *NEURAL)
_EXTRAS = {storage.MODEL: ("time", "V", "A"), **dict.fromkeys(NEURAL, ("V", "A"))}
_LEAST_EPISODES = 4


class Design(NamedTuple):
    """What a name such as "detective+time+A" asks for."""

    kind: str
    timed: bool
    modalities: str

    @classmethod
    def named(cls, name: str) -> Self:
        kind, *extras = name.split("+")
        if kind not in KINDS or not set(extras) <= set(_EXTRAS.get(kind, ())):
            remedy = (
                f"Use {', '.join(KINDS)}. The detective, mlp and lstm may add +V and +A, "
                "and the detective +time"
            )
            raise InputError("system", f"{name!r} is not a choice", remedy)
        return cls(kind, "time" in extras, "+".join(one for one in "VA" if one in extras))


System = Reasoning | Published


@dataclass
class Bench:
    """It reads each case with the text model once, however many systems are trained on it."""

    training: Training
    _dossiers: dict[tuple[object, ...], Dossier] = field(default_factory=dict)

    @cached_property
    def inputs(self) -> Inputs:
        training = self.training
        return Inputs(training.glove, training.features, training.frame_model, training.videos)

    def senses(self, name: str) -> Senses:
        """The detective's frames are DINOv2's, which needs no PyTorch."""
        kind, _, modalities = Design.named(name)
        own = None if kind in NEURAL else DINO.repository
        return self.inputs.senses(modalities, own) if modalities else Senses()

    def extract(self, cases: Sequence[Case], senses: Senses) -> None:
        with needing_extra("paper"):
            self.inputs.extract(cases, senses)

    def fit(self, name: str, cases: Sequence[Case], seed: int = 0) -> System:
        (kind, timed, _), senses = Design.named(name), self.senses(name)
        if kind == "pro":
            return Pronouns()
        marked = {case.episode for case in cases if any(case.labels)}
        if len(marked) < _LEAST_EPISODES:
            cause = f"only {len(marked)} of the episodes to learn from have a marked word"
            raise InputError(self.training.label, cause, f"Label at least {_LEAST_EPISODES}")
        if kind == "detective":
            with needing_extra("train"):
                from castlist.training.crime.fitting import fit_reasoning

            self.extract(cases, senses)
            sensed = [self.inputs.media(case, senses) for case in cases]
            dossiers = list(map(self.dossier, cases))
            return fit_reasoning(dossiers, self._crime(), timed, senses, sensed)
        with needing_extra("paper"):
            if kind == "crf":
                return Crf.fit(cases)
            from castlist.baselines.frermann.neural import Neural

            self.extract(cases, senses)
            return Neural.fit(kind, senses, cases, self.inputs, seed, self.training.epochs)

    def dossier(self, case: Case) -> Dossier:
        key = case.name, *case.sentences
        if key not in self._dossiers:
            self._dossiers[key] = compile_dossier(case, hear_case(shipped_text_model(), case))
        return self._dossiers[key]

    def follow(self, reasoning: Reasoning, case: Case) -> Followed:
        dossier, inquiry = self.dossier(case), Inquiry()
        sensed = self.inputs.media(case, reasoning.senses)
        verdicts = [
            inquiry.weigh(reasoning, sentence.segment, heard, row)
            for sentence, heard, row in zip(case.sentences, dossier.heard, sensed, strict=True)
        ]
        return Followed(case, verdicts, {f"c{who}": own for who, own in dossier.speakers.items()})

    def _crime(self) -> Weights:
        """Whether there is a crime at all cannot be learnt from a series that always has one."""
        if self.training.label != LABEL:
            return {"bias": 5.0}  # Another question is taken always to have an answer.
        return storage.unpack_reasoning(read_archive(DETECTIVE, storage.MODEL)).crime


def designs(names: Sequence[str], training: Training) -> list[Design]:
    found = list(map(Design.named, names))
    if training.videos and not any(one.modalities for one in found):
        remedy = "Add +V or +A to the system, as in --system detective+V+A"
        raise InputError(training.videos, f"{names[0]} reads only the words", remedy)
    return found


def pack(system: System) -> Archive:
    return storage.pack_reasoning(system) if isinstance(system, Reasoning) else system.pack()


def load(path: Path) -> System:
    archive = read_archive(path, *KINDS)
    if archive.kind == storage.MODEL:
        return storage.unpack_reasoning(archive)
    if archive.kind == "pro":
        return Pronouns()
    with needing_extra("paper"):
        if archive.kind == "crf":
            import_module("pycrfsuite")
            return Crf(archive.arrays["model"].tobytes())
        from castlist.baselines.frermann.neural import Neural

    return Neural.unpack(archive)
