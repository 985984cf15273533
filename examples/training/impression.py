"""The overall impression that speech makes, from 0 to 1.

The experts' score for a sentence rests on more than its phones. A ridge regression on the mean hidden
state of its sounds hears some of the rest.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from states import Heard

RIDGE = 5000.0
# What each kind of recording weighs. Readers count as perfect.
WEIGHTS = {"learner": 1.0, "changed learner": 1.0, "reader": 1.0, "word": 0.05}


def pooled(heard: Heard, work: Path) -> Tensor:
    blank = torch.from_numpy(np.load(work / f"posteriors/{heard.name}.npy")[:, 0])
    sounding = (1 - blank.exp()).clamp(1e-6)
    return sounding @ heard.states.float() / sounding.sum()


def fit(
    heard: list[Heard], accuracy: dict[str, float], work: Path
) -> dict[str, Tensor]:
    """A linear layer on one frame's states. `accuracy` is the experts' for each learner's sentence, of 10."""
    heard = [own for own in heard if own.kind in WEIGHTS]
    states = torch.stack([pooled(own, work) for own in heard]).double()
    targets = torch.tensor(
        [accuracy.get(own.name.removesuffix("-changed"), 10) / 10 for own in heard]
    ).double()
    weights = torch.tensor([WEIGHTS[own.kind] for own in heard]).double()
    mean, mean_target = (
        weights @ states / weights.sum(),
        weights @ targets / weights.sum(),
    )
    spread = states[[own.kind == "learner" for own in heard]].var(0)
    weighted = (states - mean).T * weights
    slopes = torch.linalg.solve(
        weighted @ (states - mean) + RIDGE * spread.diag(),
        weighted @ (targets - mean_target),
    )
    return {
        "impression.weight": slopes[None],
        "impression.bias": (mean_target - slopes @ mean)[None],
    }
