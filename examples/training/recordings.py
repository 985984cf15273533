"""The real speech that the head learns from."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray
from pocketsphinx import Decoder
from scipy.signal import resample_poly

from labels import Label, certain, dictionary, rated

RATE = 16_000
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Word:
    spelling: str
    phones: list[str]
    samples: slice


@dataclass(frozen=True)
class Recording:
    name: str
    speaker: str
    samples: Samples
    labels: list[Label]
    words: list[Word] = field(default_factory=list)
    """A reader's words, as an aligner found them."""

    def alone(self, index: int) -> Recording:
        """One word, cut out without clicks at its ends."""
        word = self.words[index]
        samples = self.samples[word.samples]
        edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
        faded = np.asarray(samples * (edge / (0.005 * RATE)).clip(0, 1), np.float32)
        return Recording(
            f"{self.name}-{index}", self.speaker, faded, certain(word.phones), [word]
        )


def read(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32")
    return np.asarray(resample_poly(samples, RATE, rate), np.float32)


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def scores(corpus: Path) -> dict[str, Any]:
    """The experts' scores for each utterance of speechocean762."""
    return dict(json.loads(next(corpus.rglob("scores.json")).read_text()))


def utterances(corpus: Path, split: str) -> list[tuple[str, str, Path]]:
    """The name, the speaker and the file of each."""
    files = {path.stem: path for path in (corpus / "WAVE").glob("*/*")}
    lines = map(str.split, (corpus / split / "utt2spk").read_text().splitlines())
    return [(name, speaker, files[name]) for name, speaker in lines]


def learners(corpus: Path, part: slice) -> Iterator[Recording]:
    """The training speakers of speechocean762."""
    sentences = scores(corpus)
    for name, speaker, path in utterances(corpus, "train")[part]:
        labels = [
            label
            for word in sentences[name]["words"]
            for label in rated(word["text"], word["phones"], word["phones-accuracy"])
        ]
        yield Recording(name, speaker, read(path), labels)


@cache
def aligner() -> Decoder:
    return Decoder(lm=None, bestpath=False, loglevel="FATAL")


def aligned(path: Path, speaker: str, text: str) -> Iterator[Recording]:
    """The reading, unless a word is unknown or is not found. pocketsphinx chooses the pronunciations."""
    decoder, spellings = aligner(), re.findall(r"[a-z']+", text.lower())
    if not all(decoder.lookup_word(own) and own in dictionary() for own in spellings):
        return
    samples = read(path)
    decoder.set_align_text(" ".join(spellings))
    decoder.start_utt()
    decoder.process_raw(
        (samples.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True
    )
    decoder.end_utt()
    words = [
        Word(
            found.word.split("(")[0],
            decoder.lookup_word(found.word).split(),
            slice(found.start_frame * RATE // 100, (found.end_frame + 2) * RATE // 100),
        )
        for found in decoder.seg() or []
        if found.word[0] not in "<[("
    ]
    if len(words) == len(spellings):
        labels = certain([phone for word in words for phone in word.phones])
        yield Recording(f"{speaker}-{path.stem}", speaker, samples, labels, words)


def readers(data: Path, held_out: bool, part: slice) -> Iterator[Recording]:
    """Those whom neither network learns from, or else the others."""
    for row in rows(data / "readers/sentences.csv")[part]:
        if ("train-clean" not in row["corpus"]) == held_out:
            yield from aligned(
                data / f"readers/{row['utterance']}.opus", row["speaker"], row["text"]
            )
    for row in [] if held_out else rows(data / "native/prompts.csv")[part]:
        yield from aligned(
            data / "native" / row["file"], row["file"].split("/")[0], row["text"]
        )
