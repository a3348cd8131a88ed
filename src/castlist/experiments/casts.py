"""One evaluation of casts, from label files and settings to tables and notes on their method."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from castlist.errors import InputError
from castlist.evaluation import flickr, paper_tables, runs
from castlist.evaluation.bootstrap import intervals_note
from castlist.evaluation.gold import GivenChains, Gold
from castlist.evaluation.matching import Rules, RuleSet
from castlist.evaluation.reference import Reference
from castlist.evaluation.tables import Outcome
from castlist.evaluation.text.corpora import corpus_tables
from castlist.evaluation.vist_character import read_references
from castlist.methods import build_pipeline
from castlist.pipeline import Pipeline
from castlist.progress import each
from castlist.settings import STAGES, Settings
from castlist.training.grounding import leave_one_album_out
from castlist.writers.files import write_whole
from castlist.writers.report import check_page_name, comparison_html

_WORST = 20


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    labels: Path
    images: Path | None = None
    sentences: Path | None = None
    identities: Path | None = None
    rules: RuleSet = "castlist"
    gold: Sequence[Gold] = ()
    chains: Path | None = None
    refit: bool = False
    part: str = "test"

    def run(self, worst: Path | None = None) -> Outcome:
        pipeline = build_pipeline(self.settings)
        pipeline = replace(pipeline, vision=runs.RecentVision(pipeline.vision))
        if self.labels.is_dir() and (corpus := corpus_tables(pipeline, self.labels, self.part)):
            return [self._method(), intervals_note(corpus[0])], corpus[1]
        if self.labels.is_dir():
            photos = each("Scoring", flickr.read_photos(self.labels))
            scores = [
                s for photo in photos for s in flickr.score_photo(pipeline, self.labels, photo)
            ]
            return [self._method(), intervals_note("photo")], [flickr.phrase_table(scores)]
        references = read_references(
            self.labels, images=self.images, sentences=self.sentences, identities=self.identities
        )
        gold_boxes = {"boxes", "identities", "grounding"} & set(self.gold)
        rules = Rules(self.rules, faces=self.settings.stage("vision") == "paper" and not gold_boxes)
        pipeline_for = self._pipelines(pipeline, references)
        results = list(runs.run(pipeline_for, each("Scoring", references), rules, self.gold))
        self._write_worst(results, worst)
        return list(self._notes(references)), paper_tables.method_tables(results)

    def agreement(self, second: Path, worst: Path | None = None) -> Outcome:
        first, others = (
            read_references(path, images=self.images, sentences=self.sentences)
            for path in (self.labels, second)
        )
        results = runs.agreement(first, others, Rules(self.rules))
        if not results:
            cause = f"none of its stories has the id and text of one in {self.labels}"
            raise InputError(second, cause, "Give two label files of the same stories")
        self._write_worst(results, worst)
        shared = f"{second.name} against {self.labels.name}, on {len(results)} shared stories."
        return [shared, self._rules(), intervals_note("album")], [
            paper_tables.agreement_table(results)
        ]

    def _pipelines(
        self, pipeline: Pipeline, references: Sequence[Reference]
    ) -> Callable[[Reference], Pipeline]:
        refitted = {}
        if self.refit:
            albums = {one.album for one in references if one.identities and one.story.pictures}
            if len(albums) < 3 or {self.settings.stage(name) for name in STAGES} != {"castlist"}:
                cause = "--refit needs castlist's own stages, and three albums with identities"
                raise InputError(
                    self.labels, cause, "Give --images and --identities, or leave it out"
                )
            refitted = leave_one_album_out(pipeline, references)
        others = read_references(self.chains) if self.chains else []
        chains = {(other.id, other.cast.text): other.cast for other in others}

        def pipeline_for(reference: Reference) -> Pipeline:
            own = refitted.get(reference.album, pipeline)
            if not self.chains:
                return own
            if cast := chains.get((reference.id, reference.cast.text)):
                return replace(own, text=GivenChains(cast))
            cause = f"it has no story with the id and text of {reference.id}"
            raise InputError(self.chains, cause, "Give chains for every labelled story")

        return pipeline_for

    def _notes(self, references: Sequence[Reference]) -> Iterator[str]:
        yield self._method()
        if self.chains:
            yield f"Chains from {self.chains.name}."
        elif self.settings.stage("text") == "paper":
            yield "castlist's linker stands in for NeuralCoref and SpanBERT."
        if self.gold:
            yield f"Gold input: {', '.join(self.gold)}."
        if self.refit:
            yield "Each album is scored with weights fitted on the others."
        if not self.images:
            yield "No photos were given, so only the text is scored."
        if not all(reference.sentences_known for reference in references):
            yield "No sentence boundaries were given, so each story is read as one segment."
        yield self._rules()
        yield intervals_note("album")

    def _method(self) -> str:
        stages = ", ".join(f"{name} {self.settings.stage(name)}" for name in STAGES)
        return f"{self.labels.name}. Stages: {stages}."

    def _rules(self) -> str:
        return f"Matching rules: {self.rules}."

    def _write_worst(self, results: Sequence[runs.Result], path: Path | None) -> None:
        if path is None:
            return
        check_page_name(path)
        stories = [
            (f"Story {gold.id}: mean F1 {100 * one.quality:.0f}", gold.story, one.cast, gold.cast)
            for one in sorted(results, key=lambda result: result.quality)[:_WORST]
            for gold in [one.reference]
        ]
        write_whole({path: comparison_html(f"The worst stories of {self.labels.name}", stories)})
