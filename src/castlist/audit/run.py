"""Candidates to an audit."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from castlist.audit import scoring
from castlist.audit.candidates import Candidate
from castlist.audit.photos import SharedPhotos
from castlist.audit.placing import captions
from castlist.audit.result import Audit, Finding, StoryAudit
from castlist.audit.telling import Telling
from castlist.errors import InputError
from castlist.methods import build_pipeline
from castlist.pipeline import Pipeline
from castlist.progress import task
from castlist.runtime.sessions import uses_gpu
from castlist.runtime.store import Store
from castlist.settings import STAGES, Settings
from castlist.story import Story
from castlist.vision.phrases import PhraseMatcher


def audit_stories(candidates: Iterable[Candidate], settings: Settings | None = None) -> Audit:
    """The findings and score of each story, and the means of each system."""
    settings, given = settings or Settings(), list(candidates)
    if any(settings.stage(name) != "castlist" for name in STAGES):
        cause = "the audit's checks are made for castlist's own stages"
        raise InputError("settings", cause, "Leave the method as it is")
    pipeline = build_pipeline(settings)
    photos = SharedPhotos(pipeline.vision, PhraseMatcher(Store(uses_gpu(settings.device))))
    pipeline = replace(pipeline, vision=photos)
    keys = [_keys(one, photos) for one in given]
    uses = Counter(key for own in keys for key in own)
    stories: dict[int, StoryAudit] = {}
    with task("Stories", len(given)) as done:
        # A sequence at a time, so that few photos are held at once.
        for number in sorted(range(len(given)), key=keys.__getitem__):
            candidate = given[number]
            story, found = _examine(candidate, pipeline, photos)
            stories[number] = StoryAudit(
                candidate.id or str(number + 1),
                candidate.system,
                hashlib.sha256("".join(keys[number]).encode()).hexdigest()[:12],
                scoring.score(found, len(story.pictures)),
                story.text,
                scoring.reported(found),
                scoring.penalties(found, len(story.pictures)),
            )
            uses.subtract(keys[number])
            for key in keys[number]:
                if not uses[key]:
                    photos.forget(key)
            done(len(stories))
    ordered = tuple(stories[number] for number in range(len(given)))
    return Audit(scoring.by_system(ordered), ordered)


def _keys(candidate: Candidate, photos: SharedPhotos) -> list[str]:
    """A missing photo stops the audit here, before any slow work."""
    try:
        return sorted({photos.key(one) for one in candidate.photos})
    except InputError as error:
        cause = f"{error.source}: {error.cause}"
        raise InputError(candidate.source, cause, error.remedy) from error


def _examine(
    candidate: Candidate, pipeline: Pipeline, photos: SharedPhotos
) -> tuple[Story, list[Finding]]:
    silent = Story.from_pictures(candidate.photos, source=candidate.source)
    gists = photos.gists(silent)
    said = captions(candidate.story, gists, photos.phrases)
    story = Story.from_pictures(candidate.photos, said, candidate.source)
    if not any(map(str.isalpha, story.text)):
        return story, [Finding("no story", 1, "the story has no words")]
    try:
        cast = pipeline.analyze(story)
    except InputError as error:  # A generator's gibberish is a result, and no reason to stop.
        return story, [Finding("no story", 1, error.cause)]
    telling = Telling(cast, pipeline.analyze(silent), photos.see(story), gists, photos.phrases)
    return story, scoring.doubts(telling)
