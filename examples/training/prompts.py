"""Prompts for readers, some of which ask for another word than the one that was said."""

from __future__ import annotations

import csv
import random
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labels import VOWELS, dictionary, unstressed
from recordings import Word

WORKSPACE = Path(__file__).parents[2]
Row = dict[str, Any]


@dataclass(frozen=True)
class Pair:
    """A word that differs from the one that was said in one phone."""

    spelling: str
    place: int
    said: str


class Pairs:
    """The minimal pairs among some words. Words with several pronunciations are not asked for."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self.by_rest: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for spelling in sorted(set(spellings)):
            variants = dictionary().get(spelling, [])
            if len(variants) == 1 and len(variants[0]) > 1:
                for rest in self.rests(unstressed(variants[0])):
                    self.by_rest[rest].append(spelling)

    @staticmethod
    def rests(phones: list[str]) -> list[tuple[str, ...]]:
        return [
            (*phones[:at], str(own in VOWELS), *phones[at + 1 :])
            for at, own in enumerate(phones)
        ]

    def choose(self, word: Word, rng: random.Random) -> Pair | None:
        """One at random, for a word whose own pronunciation is not in doubt."""
        if len(dictionary()[word.spelling]) > 1:
            return None
        pairs = [
            Pair(other, place, word.phones[place])
            for place, rest in enumerate(self.rests(word.phones))
            for other in self.by_rest[rest]
            if unstressed(dictionary()[other][0]) != word.phones
        ]
        return rng.choice(pairs) if pairs else None

    def plant(self, words: list[Word], rng: random.Random) -> dict[int, Pair]:
        """A pair for one of the words, by its index, if any has one."""
        pairs = [
            (at, pair)
            for at, word in enumerate(words)
            if (pair := self.choose(word, rng))
        ]
        return dict([rng.choice(pairs)] if pairs else [])


def write_table(path: Path, table: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return path


def run(program: str, *arguments: object) -> str:
    """Runs one of the example programs, and gives what it prints."""
    cargo = [
        "cargo",
        "run",
        "--quiet",
        "--release",
        "--features",
        "listen",
        "--example",
        program,
        "--",
    ]
    line = cargo + [str(own) for own in arguments]
    return subprocess.run(
        line, cwd=WORKSPACE, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
