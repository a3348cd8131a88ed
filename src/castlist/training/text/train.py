"""Fine-tune the text model. A run that was stopped goes on from its last finished epoch."""

import logging
import time
from collections import Counter
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from castlist.text.windows import Vocabulary
from castlist.training.text.losses import batch_losses
from castlist.training.text.network import BASE, TextNetwork
from castlist.training.text.schedule import Schedule

log = logging.getLogger(__name__)

EPOCHS = 14
_ENCODER_RATE, _HEAD_RATE, _LAYER_DECAY, _WARM_UP = 2.2e-4, 1.2e-3, 0.93, 0.04
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def train(data: Path, checkpoint: Path, epochs: int = EPOCHS) -> TextNetwork:
    torch.manual_seed(0)
    network = TextNetwork().train()
    optimiser = torch.optim.AdamW(
        _groups(network), weight_decay=0.05, betas=(0.9, 0.98), fused=True
    )
    schedule = Schedule.read(data, Vocabulary(Tokenizer.from_pretrained(BASE)))
    for epoch in range(_resume(checkpoint, network, optimiser), epochs):
        torch.manual_seed(epoch)
        began, totals = time.monotonic(), Counter[str]()
        batches = schedule.epoch(epoch)
        for number, batch in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            losses = batch_losses(network, batch)
            torch.autograd.backward(torch.stack(list(losses.values())).sum() / 100)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            totals.update({name: round(loss.item()) for name, loss in losses.items()})
        _save(checkpoint, network, optimiser, epoch + 1)
        log.info("epoch %d: %.0f s, %s", epoch + 1, time.monotonic() - began, dict(totals))
    return network.eval()


def load(checkpoint: Path) -> TextNetwork:
    network, saved = TextNetwork(), load_file(checkpoint)
    network.load_state_dict({name: saved[name] for name in network.state_dict()})
    return network.eval()


def _groups(network: TextNetwork) -> list[dict[str, object]]:
    """The encoder's lower layers learn more slowly than its upper ones."""
    bert = network.encoder.bert
    layers = [bert.embeddings, *bert.encoder.layer]
    pretrained = set(bert.parameters())
    heads = [weight for weight in network.parameters() if weight not in pretrained]
    return [{"params": heads, "peak": _HEAD_RATE}] + [
        {"params": list(layer.parameters()), "peak": _ENCODER_RATE * _LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(layers))
    ]


def _save(path: Path, network: TextNetwork, optimiser: torch.optim.Optimizer, epochs: int) -> None:
    moments = {
        f"{name}/{moment}": value
        for name, weight in network.named_parameters()
        for moment, value in optimiser.state.get(weight, {}).items()
    }
    partial = path.with_suffix(".partial")
    save_file({**network.state_dict(), **moments, "epochs": torch.tensor(epochs)}, partial)
    partial.replace(path)


def _resume(path: Path, network: TextNetwork, optimiser: torch.optim.Optimizer) -> int:
    if not path.exists():
        return 0
    saved = load_file(path)
    network.load_state_dict({name: saved[name] for name in network.state_dict()})
    for name, weight in network.named_parameters():
        if f"{name}/step" in saved:
            optimiser.state[weight] = {key: saved[f"{name}/{key}"].clone() for key in _MOMENTS}
    return int(saved["epochs"])
