import random
from dataclasses import replace

import pytest

from castlist.text.model import TextModel
from castlist.text.passage import Passage, Phrase
from castlist.training.text import augment
from castlist.training.text.example import Example, Label

pytestmark = pytest.mark.extras


def phrases(example):
    return [" ".join(example.passage.words[slice(*label.phrase[:2])]) for label in example.labels]


def test_augmentation_keeps_labels_on_their_words():
    spans = {(0, 1, 0): "a", (2, 3, 2): "a", (2, 4, 3): "b", (5, 6, 5): "a"}
    labels = [Label(Phrase(*span), chain, number=0) for span, chain in spans.items()]
    example = Example(Passage(["[male]", "hugged", "his", "mom", ".", "[male]", "left"]), labels)
    assert phrases(augment.other_gender(example)) == ["[female]", "her", "her dad", "[female]"]
    names = augment.Names({3: ["Tom"]}, ["Lee"], [])
    assert phrases(augment.named(example, names, random.Random(0))) == [
        "Tom Lee",
        "his",
        "his mom",
        "Tom",
    ]
    assert phrases(example.excerpt(2, 5)) == ["his", "his mom"]


def test_training_learns_resumes_and_exports(data, tmp_path, monkeypatch):
    import torch

    from castlist.training.text import export, schedule, train
    from castlist.training.text.losses import batch_losses

    whole = schedule.Schedule.read(data, TextModel().vocabulary)
    small = replace(whole, stories=whole.stories[:12], novels=[whole.novels[0].excerpt(0, 200)] * 2)
    small = replace(
        small, scenes=[whole.scenes[0].excerpt(0, 100)] * 2, pronouns=whole.pronouns[:5]
    )
    monkeypatch.setattr(schedule.Schedule, "read", lambda *_: small)

    def loss(network):
        with torch.no_grad():
            return sum(sum(batch_losses(network, batch).values()) for batch in small.epoch(0))

    checkpoint = tmp_path / "text.safetensors"
    early = loss(train.train(data, checkpoint, epochs=1))
    network = train.train(data, checkpoint, epochs=4)
    assert loss(network) < 0.8 * early
    assert loss(train.train(data, checkpoint, epochs=4)) == loss(network)

    export.export(network, tmp_path)
    model, passage = TextModel(tmp_path), small.stories[0].passage
    [(_, scores)], [window] = model.encode(passage, []), model.vocabulary.windows(passage)
    expected = network.encoder(*(torch.from_numpy(part)[None] for part in window[:3])).flags[0]
    assert scores.flags == pytest.approx(expected.detach().numpy(), abs=0.5, rel=0.15)
