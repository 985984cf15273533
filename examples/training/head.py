"""The phone head, and how it learns from labels that are in doubt."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from labels import BLANK, TOKENS, Label

WIDTH, BLOCKS, KERNEL = 256, 2, 3
DROPOUT, BATCH_FRAMES, LEARNING_RATE, DECAY = 0.15, 3072, 2e-3, 0.2

# What an empty place weighs beside a phone. It is small, since it fits any frame of a pause.
EMPTY = 0.03
# Until this share of the training is done, a faulted phone may be anything. The head first
# learns the sounds, so that it names the nearest one when it is told that a phone was wrong.
UNPREJUDICED = 0.2


@dataclass(frozen=True)
class Example:
    states: Tensor
    """Frames by the hidden states of the chosen layers, side by side."""
    right: Tensor
    """Places by tokens: the weight of each token that is right there."""
    accepted: Tensor

    @staticmethod
    def of(states: Tensor, labels: list[Label]) -> Example:
        right = torch.zeros(len(labels), len(TOKENS))
        for place, label in enumerate(labels):
            for token in label.right:
                right[place, TOKENS.index(token)] = EMPTY if token == BLANK else 1.0
        return Example(
            states, right, torch.tensor([label.accepted for label in labels])
        )

    def wrong(self) -> Tensor:
        """The weight of each token that is not right."""
        wrong = (self.right == 0).float()
        wrong[:, 0] *= EMPTY
        return wrong


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.near = nn.Linear(KERNEL * WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        padded = functional.pad(self.norm(frames), (0, 0, KERNEL // 2, KERNEL // 2))
        near = torch.cat(
            [padded[step : step + len(frames)] for step in range(KERNEL)], 1
        )
        hidden = functional.dropout(
            functional.gelu(self.near(near)), DROPOUT, self.training
        )
        return frames + self.out(hidden)


class Head(nn.Module):
    """It sees only a few frames around each, so that it cannot learn what words should be."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.mix = nn.Linear(inputs, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH)
        self.out = nn.Linear(WIDTH, len(TOKENS))

    def forward(self, states: Tensor) -> Tensor:
        with torch.autocast(
            "cpu", torch.bfloat16, enabled=states.dtype == torch.bfloat16
        ):
            frames = self.norm(self.blocks(self.mix(states)))
        return self.out(frames.float()).log_softmax(1)


def occupancy(posteriors: list[Tensor], examples: list[Example]) -> list[Tensor]:
    """For each example, frames by the blank and its places: the probability that the frame is there."""
    frames, places = (
        [len(own) for own in posteriors],
        [len(own.right) for own in examples],
    )
    emitted = torch.full((max(frames), len(examples), max(places) + 1), -30.0)
    for row, (own, example) in enumerate(zip(posteriors, examples, strict=True)):
        doubt = (0.75 - example.accepted).clamp(0, 0.5)[:, None]
        weights = example.right + doubt * example.wrong()
        emitted[: len(own), row, 0] = own[:, 0]
        emitted[: len(own), row, 1 : len(weights) + 1] = (
            own.exp() @ weights.T + 1e-12
        ).log()
    emitted = emitted.detach().requires_grad_()
    targets = torch.cat([torch.arange(1, count + 1) for count in places])
    with torch.enable_grad():
        loss = functional.ctc_loss(emitted, targets, frames, places, reduction="sum")
        (gradient,) = torch.autograd.grad(loss, emitted)
    # PyTorch's gradient is that of logits: the probability less the occupancy.
    found = (emitted.detach().exp() - gradient).nan_to_num(0).clamp(0, 1)
    return [
        found[: frames[row], row, : places[row] + 1] for row in range(len(examples))
    ]


def loss_of(
    posteriors: Tensor, examples: list[Example], believes_faults: bool
) -> Tensor:
    """The cross-entropy against a target that gives each phone the share of listeners who accepted it.

    The rest goes to the other tokens as the head ranks them, since the experts do not name them.
    """
    each = list(posteriors.detach().split([len(own.states) for own in examples]))
    targets = []
    for own, example, where in zip(
        each, examples, occupancy(each, examples), strict=True
    ):
        heard, wrong, accepted = own.exp() + 1e-12, example.wrong(), example.accepted
        if believes_faults:
            parts = [(example.right, accepted), (wrong, 1 - accepted)]
        else:
            parts = [
                (example.right + (accepted < 0.75)[:, None] * wrong, torch.ones(1))
            ]
        target = heard * sum(
            (where[:, 1:] * share / (heard @ weights.T)) @ weights
            for weights, share in parts
        )
        target[:, 0] += where[:, 0]
        targets.append(target)
    return -(torch.cat(targets) * posteriors).sum() / BATCH_FRAMES


def batches(examples: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for example in rng.sample(examples, len(examples)):
        if sum(len(own.states) for own in [*batch, example]) > BATCH_FRAMES:
            yield batch
            batch = []
        batch.append(example)


def fit(examples: list[Example], epochs: int, seed: int) -> Head:
    torch.manual_seed(seed)
    rng, inputs = random.Random(seed), examples[0].states.shape[1]
    head = Head(inputs)
    steps = [batch for _ in range(epochs) for batch in batches(examples, rng)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(steps), pct_start=0.1, anneal_strategy="linear"
    )
    # Batches of one shape keep PyTorch from planning its products anew.
    states = torch.zeros(BATCH_FRAMES, inputs, dtype=torch.bfloat16)
    for step, batch in enumerate(tqdm(steps, "training", mininterval=5)):
        end = 0
        for example in batch:
            start, end = end, end + len(example.states)
            kept = functional.dropout(torch.ones(inputs), DROPOUT).bfloat16()
            torch.mul(example.states, kept, out=states[start:end])
        loss_of(head(states)[:end], batch, step >= UNPREJUDICED * len(steps)).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    head.eval()
    return head
