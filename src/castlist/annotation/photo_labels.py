"""Answers about photo stories, in the layout of VIST-Character."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import get_args

from natsort import natsorted

from castlist.annotation.export import Answer, by_annotator, preferred
from castlist.annotation.photo_tasks import PhotoData
from castlist.annotation.project import Files, json_lines
from castlist.annotation.results import Json, chosen
from castlist.cast import Kind, Number
from castlist.text.words import split_words


def photo_labels(answers: Sequence[Answer[PhotoData]], notes: Counter[str]) -> Files:
    records = {}
    for one in answers:
        with one.reading():
            records[one.data.key, one.annotator] = _record(one, notes)
    sets = {"labels": preferred(answers)}
    if len(annotators := by_annotator(answers)) > 1:
        sets |= {f"annotator-{name}": own for name, own in annotators.items()}
    return {
        f"{name}.json": json_lines(
            [records[a.data.key, a.annotator] for a in natsorted(own, lambda a: a.data.story_id)]
        )
        for name, own in sets.items()
    }


def _record(answer: Answer[PhotoData], notes: Counter[str]) -> Json:
    """A character is a label with a mention or a box. Stars left over from others are dropped."""
    data, results = answer.data, answer.results
    mentions, boxes = _mentions(answer), _boxes(answer)
    stars = {one.from_name: one.value.rating for one in results}
    characters, whose = {}, f"{data.story_id}, annotator {answer.annotator}"
    for label in natsorted({*mentions, *boxes}):
        rating = stars.get(f"stars-{label}")
        number = chosen(results, f"number-{label}", get_args(Number))
        for missing, given in (
            ("stars, taken as one", rating),
            ("number, taken as single", number),
        ):
            notes[f"{whose}: characters with no {missing}"] += not given
        characters[label] = {
            "coref": [
                {"start": start, "end": end, "text": data.story[start:end], "labels": label}
                for start, end in sorted(mentions.get(label, ()))
            ],
            "plural": "yes" if number in ("plural", "group") else "no",
            "bboxes": dict(sorted(boxes.get(label, {}).items())),
            "rating": str(rating) if rating else None,
            "kind": chosen(results, f"kind-{label}", get_args(Kind)) or "person",
            "number": number or "single",
        }
    return {
        "story": data.story,
        "meta_date": {"story_id": data.story_id, "img_id": data.img_id},
        "gt_char": characters,
        "sentences": data.sentences,
        "annotation": {
            "annotator": answer.annotator,
            "prefilled": data.prefilled is not None,
            "unchanged": answer.unchanged,
        },
    }


def _mentions(answer: Answer[PhotoData]) -> dict[str, set[tuple[int, int]]]:
    mentions = defaultdict(set)
    for one in answer.results:
        for label in one.value.labels if one.from_name == "mentions" else ():
            start, end = one.span(answer.data.text)
            if any(split_words(answer.data.text[start:end])):
                mentions[label].add((start, end))
    return mentions


def _boxes(answer: Answer[PhotoData]) -> dict[str, dict[str, list[Json]]]:
    photos = [f"img{number + 1}" for number in range(len(answer.data.img_id))]
    crowds = {r.id for r in answer.results if r.from_name.startswith("crowd") and r.value.choices}
    boxes: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for one in answer.results:
        if one.type == "rectanglelabels" and (box := one.box()):
            if one.to_name not in photos:
                raise ValueError(f"a box is on {one.to_name}, which is no photo of the story")
            for label in one.value.rectanglelabels:
                own = {**box, "rectanglelabels": label, "crowd": one.id in crowds}
                boxes[label][one.to_name].append(own)
    return boxes
