"""The acoustic model's hidden states for everything that the head learns from. They are kept on disk."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor
from transformers import Wav2Vec2Model

from distortion import distorted, noise, padded
from labels import BLANK, Label, dictionary
from recordings import RATE, Recording, Samples, Word, learners, readers
from synthesis import misread

MODEL = "facebook/wav2vec2-base-960h"
# The middle layers hear the sounds best, and the later ones how intelligible they are.
LAYERS = [4, 7, 10]
PARTS = 20

# From each reader's sentence: the words that are cut out, and synthetic phrases and words.
LONE_WORDS, PHRASES, SYNTHETIC_WORDS = 16, 2, 3


@dataclass(frozen=True)
class Heard:
    kind: str
    name: str
    speaker: str
    labels: list[Label]
    words: list[Word]
    states: Tensor


@cache
def acoustic_model() -> Wav2Vec2Model:
    model = Wav2Vec2Model.from_pretrained(MODEL, num_hidden_layers=max(LAYERS)).eval()
    torch.nn.utils.parametrize.remove_parametrizations(
        model.encoder.pos_conv_embed.conv, "weight"
    )
    return model.bfloat16()


def fingerprint() -> Tensor:
    """A tensor by which `listen` tells this model from others of its shape."""
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "pt") as file:
        return file.get_tensor("wav2vec2.encoder.layer_norm.bias")


def states_of(samples: Samples) -> Tensor:
    """In 16-bit floats, which differ from `listen`'s by about 2 % and take half the time."""
    level = torch.from_numpy(
        (samples - samples.mean()) / np.sqrt(samples.var() + 1e-12)
    )
    with torch.no_grad():
        hidden = acoustic_model()(
            level[None].bfloat16(), output_hidden_states=True
        ).hidden_states
    return torch.cat([hidden[layer][0] for layer in LAYERS], 1)


def material(data: Path, part: int) -> Iterator[tuple[str, Recording]]:
    """One part of the recordings, each with its kind."""
    rng, choice, share = (
        np.random.default_rng(part),
        random.Random(part),
        slice(part, None, PARTS),
    )

    def changed(own: Recording, samples: Samples) -> Recording:
        return replace(own, name=f"{own.name}-changed", samples=distorted(samples, rng))

    for learner in learners(data / "speechocean762", share):
        yield "learner", learner
        yield "changed learner", changed(learner, learner.samples)
    for reader in readers(data, False, share):
        yield "reader", reader
        if rng.random() < 0.4:
            yield "reader", changed(reader, padded(reader.samples, rng))
        long = [
            at
            for at, word in enumerate(reader.words)
            if len(reader.samples[word.samples]) > RATE / 6
        ]
        for word in map(reader.alone, choice.sample(long, min(LONE_WORDS, len(long)))):
            samples = padded(word.samples, rng)
            yield (
                "word",
                changed(word, samples)
                if rng.random() < 0.5
                else replace(word, samples=samples),
            )
        words = [dictionary()[word.spelling][0] for word in reader.words]
        starts = [choice.randrange(max(1, len(words) - 5)) for _ in range(PHRASES)]
        texts = [words[start : start + 6] for start in starts]
        texts += [
            [words[at]] for at in choice.sample(long, min(SYNTHETIC_WORDS, len(long)))
        ]
        for number, text in enumerate(texts):
            spoken = misread(f"{reader.name}-synthetic-{number}", text, choice)
            yield "synthetic", changed(spoken, padded(spoken.samples, rng))
    for number in range(5):
        hiss = noise(int(rng.uniform(0.5, 4) * RATE), rng)
        yield (
            "noise",
            Recording(
                f"noise-{part}-{number}", f"noise-{number}", hiss, [Label((BLANK,))]
            ),
        )


def save(data: Path, work: Path, part: int) -> None:
    """Does nothing if the part is there from an earlier run."""
    path = work / f"states-{part}.pt"
    if not path.exists():
        heard = [
            Heard(
                kind,
                own.name,
                own.speaker,
                own.labels,
                own.words,
                states_of(own.samples),
            )
            for kind, own in material(data, part)
        ]
        torch.save(heard, path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)


def load(work: Path) -> list[Heard]:
    with torch.serialization.safe_globals([Heard, Label, Word, slice]):
        return [
            own
            for part in range(PARTS)
            for own in torch.load(work / f"states-{part}.pt", mmap=True)
        ]
