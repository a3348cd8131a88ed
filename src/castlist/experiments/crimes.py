"""Train and score the systems that find a culprit, on a series in the CSI corpus's layout."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from castlist.cases import FOLDS, Case, Sentence, folds, whole_episodes
from castlist.detective import Detective
from castlist.errors import InputError
from castlist.evaluation.bootstrap import intervals_note
from castlist.evaluation.crime import culprits, marks, respelling
from castlist.evaluation.crime.culprits import Followed
from castlist.evaluation.crime.marks import Marked
from castlist.evaluation.crime.plots import plots
from castlist.evaluation.tables import Outcome, Table
from castlist.experiments import systems
from castlist.experiments.systems import Bench, System
from castlist.methods import build_pipeline
from castlist.progress import each
from castlist.readers.csi import episode_files, read_cases
from castlist.runtime.catalog import DETECTIVE
from castlist.settings import Settings, Training, Trial
from castlist.text.names import plain_word
from castlist.whodunit.reasoning import Reasoning
from castlist.writers.files import write_whole
from castlist.writers.report import check_page_name, plots_html


def is_crime_corpus(path: Path) -> bool:
    return (path / culprits.PATTERNS).is_file() or bool(episode_files(path))


def train(corpus: Path, name: str, training: Training, out: Path) -> int:
    """It returns the number of cases."""
    systems.designs([name], training)
    if out.suffix != ".safetensors":
        raise InputError(out, "a model is a safetensors file", "End its name with .safetensors")
    cases = read_cases(corpus, training.label)
    write_whole({out: systems.pack(Bench(training).fit(name, cases)).to_bytes()})
    return len(cases)


def agreement(first: Path, second: Path, training: Training) -> Outcome:
    table = marks.agreement_table(*(read_cases(path, training.label) for path in (first, second)))
    if not table:
        cause = f"it shares no sentence of an episode of one name with {first}"
        raise InputError(second, cause, "Give two sets of labels of the same episodes")
    return [f"{second.name} against {first.name}."], [table]


def evaluate(
    corpus: Path,
    training: Training,
    trial: Trial,
) -> Outcome:
    model = DETECTIVE if str(trial.model) == "shipped" else trial.model
    if (corpus / culprits.PATTERNS).is_file():
        table = culprits.mystery_table(
            corpus,
            lambda story: [*Detective(model).read_story(story)][-1],
            build_pipeline(Settings()),
        )
        return [f"{corpus.name}.", intervals_note("story")], [table]
    names = [model.name] if model else trial.system or ["detective", "pro"]
    designs = {} if model else dict(zip(names, systems.designs(names, training), strict=True))
    neural = [name for name, design in designs.items() if design.kind in systems.NEURAL]
    check_page_name(trial.plots)
    cases = read_cases(corpus, training.label)
    unseen = read_cases(trial.held_out, training.label) if trial.held_out else []
    if shared := {case.episode for case in cases} & {case.episode for case in unseen}:
        raise InputError(trial.held_out, f"{min(shared)} is in {corpus} too", "Keep the two apart")
    splits = [(list[Case](), cases)] if model else _splits(cases, unseen)
    results = _Results(
        Bench(training), respelling.renamed(cases) if trial.robustness else [], corpus
    )
    stored = systems.load(model) if model else None
    for senses in [stored.senses] if stored else map(results.bench.senses, names):
        results.bench.extract([*cases, *unseen], senses)
    jobs = [
        (name, seed, learnt, tried)
        for name in names
        for seed in range(trial.seeds if name in neural else 1)
        for learnt, tried in splits
    ]
    for name, seed, learnt, tried in each("Scoring", jobs):
        system = stored or results.bench.fit(name, learnt, seed)
        results.add(f"{name}, held out" if tried is unseen else name, system, tried)
    runs = {**results.marked, **marks.human_runs(cases)}
    if trial.plots:
        write_whole({trial.plots: plots_html(f"Who did it, in {corpus.name}", plots(runs))})
    tables = [
        marks.statistics_table(cases),
        marks.score_table("Sentences that mention the perpetrator", runs),
        culprits.culprit_table(results.followed, cases),
        *marks.analysis_tables(runs),
        results.spelling_table(),
    ]
    method = f"The model {model.name}." if model else f"{FOLDS} folds by episode."
    notes = [
        f"{corpus.name}.",
        method,
        *(_stand_ins(training, trial) if neural else ()),
        intervals_note("episode"),
    ]
    return notes, [table for table in tables if table.rows]


def _splits(cases: list[Case], unseen: list[Case]) -> list[tuple[list[Case], list[Case]]]:
    crossed = [([cases[n] for n in kept], [cases[n] for n in out]) for kept, out in folds(cases)]
    return [*crossed, *[(cases, unseen)] * bool(unseen)]


def _stand_ins(training: Training, trial: Trial) -> Iterator[str]:
    yield f"The MLP and the LSTM are pooled over {trial.seeds} seeds."
    if not training.glove:
        yield "MiniLM's word vectors, cut to 50 dimensions, stand in for GloVe."


@dataclass
class _Results:
    bench: Bench
    renamed: list[Case]  # If there are any, the detective is tried on other forms of each case too.
    corpus: Path
    marked: dict[str, list[Marked]] = field(default_factory=lambda: defaultdict(list))
    followed: dict[str, list[Followed]] = field(default_factory=lambda: defaultdict(list))
    alike: list[tuple[bool, int]] = field(default_factory=list)

    def add(self, name: str, system: System, cases: Sequence[Case]) -> None:
        if not isinstance(system, Reasoning):
            self.marked[name] += [Marked(c, system.marks(c, self.bench.inputs)) for c in cases]
            return
        self._follow(name, system, cases)
        episodes = {case.episode for case in cases}
        if not system.timed and (renamed := [c for c in self.renamed if c.episode in episodes]):
            self._follow(f"{name}, renamed", system, renamed)
            for whole in self._follow(f"{name}, whole episodes", system, whole_episodes(cases)):
                if whole.case.number != "all" and not system.senses:
                    self._compare_spellings(system, whole)

    def spelling_table(self) -> Table:
        counts = [sum(column) for column in zip(*self.alike, strict=True)]
        columns = ["The same first suspect", "Shared of the first three", "Episodes"]
        rows = (
            {"Detective": [counts[0], round(counts[1] / len(self.alike), 1), len(self.alike)]}
            if counts
            else {}
        )
        return Table(
            "One-case episodes as the corpus and as their scripts spell them", columns, dict(rows)
        )

    def _follow(self, name: str, reasoning: Reasoning, cases: Sequence[Case]) -> list[Followed]:
        followed = [self.bench.follow(reasoning, case) for case in cases]
        self.followed[name] += followed
        self.marked[name] += [
            Marked(one.case, [verdict.mentions_culprit for verdict in one.verdicts])
            for one in followed
        ]
        return followed

    def _compare_spellings(self, reasoning: Reasoning, plain: Followed) -> None:
        for path in self.corpus.glob(f"scene*/{plain.case.episode}.csv"):
            none = frozenset[int]()
            sentences = [
                Sentence(one, none, none, none, False, 0) for one in respelling.as_written(path)
            ]
            written = self.bench.follow(reasoning, Case(path.stem, "", sentences))
            one, other = (
                [plain_word(suspect.name) for suspect in own.verdicts[-1].suspects[:3]]
                for own in (plain, written)
            )
            same = [[SequenceMatcher(None, a, b).ratio() > 0.8 for b in other] for a in one]
            self.alike.append((bool(one and other and same[0][0]), sum(map(any, same))))
