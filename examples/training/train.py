"""Trains the phone head of `listen`, and fits its profile and its grader.

usage: train.py DATA WORK

DATA holds speechocean762/, readers/ and native/. WORK gets about 10 GB of hidden states, and a
second run takes them from there. The results replace those in examples/data/listen.
"""

from __future__ import annotations

import json
import multiprocessing
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

import grader
import impression
import reference
import states
from head import Example, fit
from labels import TOKENS
from prompts import WORKSPACE
from recordings import scores

SHIPPED = WORKSPACE / "examples/data/listen"
FOLDS, EPOCHS = 3, 6


def folds(heard: list[states.Heard]) -> dict[str, int]:
    """The fold of each real speaker. Synthetic voices and noise are in none."""
    speakers = sorted(
        {own.speaker for own in heard if own.kind not in ("synthetic", "noise")}
    )
    return {speaker: number % FOLDS for number, speaker in enumerate(speakers)}


def export(data: Path, work: Path, heard: list[states.Heard]) -> None:
    accuracy = {
        name: own["accuracy"] for name, own in scores(data / "speechocean762").items()
    }
    tensors = torch.load(work / "head.pt") | impression.fit(heard, accuracy, work)
    tensors["fingerprint"] = states.fingerprint()
    notes = {"layers": json.dumps(states.LAYERS), "tokens": json.dumps(TOKENS)}
    save_file(
        {name: own.half() for name, own in tensors.items()},
        SHIPPED / "head.safetensors",
        notes,
    )


def train(work: Path, fold: int) -> None:
    """Saves what a head that never met the speakers of one fold hears of them. Past the last fold, it
    learns from everyone, and is the head that ships."""
    heard = states.load(work)
    fold_of = folds(heard)
    known = [own for own in heard if fold_of.get(own.speaker) != fold]
    head = fit([Example.of(own.states, own.labels) for own in known], EPOCHS, seed=fold)
    if fold == FOLDS:
        torch.save(head.state_dict(), work / "head.pt")
    for own in heard:
        if fold_of.get(own.speaker) == fold:
            np.save(
                work / f"posteriors/{own.name}.npy", head(own.states).detach().numpy()
            )


def main(data: Path, work: Path) -> None:
    (work / "posteriors").mkdir(parents=True, exist_ok=True)
    (work / "posteriors/vocab.json").write_text(json.dumps(TOKENS))
    with multiprocessing.get_context("spawn").Pool(
        None, torch.set_num_threads, [1]
    ) as pool:
        pool.map(partial(states.save, data, work), range(states.PARTS), 1)
        pool.map(partial(train, work), reversed(range(FOLDS + 1)), 1)
    heard = states.load(work)
    export(data, work, heard)
    grader.fit(data, work, heard, SHIPPED / "grader.json")
    reference.save(SHIPPED)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
