"""Measures `listen` on speakers whom neither of its networks trained on.

usage: measure.py DATA WORK

DATA holds speechocean762/, and may hold readers/. WORK gets the recordings, and what is heard in them.
"""

from __future__ import annotations

import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

import recordings
from labels import beside
from prompts import Pairs, Row, run, write_table
from recordings import RATE, Recording, read, readers

Json = dict[str, Any]
Grade = Callable[[list[Row]], Json]

# A reader's words are also tried alone, if they last this many seconds, with silence on each side.
SHORTEST_WORD, SILENCE, LONE_WORDS = 0.25, 0.25, 4


def share(hits: list[bool]) -> str:
    return f"{np.mean(hits):.1%} of {len(hits)}"


def pearson(pairs: list[tuple[float, float]]) -> str:
    return f"{abs(np.corrcoef(np.array(pairs).T)[0, 1]):.3f} on {len(pairs)}"


def by_utterance(graded: Json) -> dict[str, list[Json]]:
    words = defaultdict(list)
    for word in graded["words"]:
        words[word["utterance"]].append(word)
    return words


def paired_phones(word: Json, rated: Json) -> list[tuple[float, float]]:
    """Each phone that the experts scored, with ours in its place, or else our mean for the word."""
    ours = word["phones"] or [{"phone": "", "score": 4.0}]
    scores = [float(np.mean([own["score"] for own in ours]))] * len(rated["phones"])
    for own, theirs in beside([own["phone"].upper() for own in ours], rated["phones"]):
        if own is not None and theirs is not None:
            scores[theirs] = ours[own]["score"]
    return list(zip(scores, rated["phones-accuracy"], strict=True))


def learner_figures(graded: Json, scores: Json) -> dict[str, str]:
    """An utterance that is taken for no attempt counts as the worst. Unknown words are left out."""
    words = [
        (word, rated)
        for name, own in by_utterance(graded).items()
        for word, rated in zip(own, scores[name]["words"], strict=True)
        if word.get("reason") != "not in the lexicon"
    ]
    wholes = graded["utterances"]
    return {
        "words, r": pearson(
            [(word["score"] or 4, rated["accuracy"]) for word, rated in words]
        ),
        "phones, r": pearson([pair for own in words for pair in paired_phones(*own)]),
        "sentences, r": pearson(
            [
                (own["accuracy"] or 0, scores[own["utterance"]]["accuracy"])
                for own in wholes
            ]
        ),
        "perfect words flagged": share(
            [word["flagged"] for word, rated in words if rated["accuracy"] == 10]
        ),
        "words rated 6 or less flagged": share(
            [word["flagged"] for word, rated in words if rated["accuracy"] <= 6]
        ),
        "taken for no attempt": share([not own["on_prompt"] for own in wholes]),
    }


def learner_tables(scores: Json, names: list[str]) -> dict[str, list[Row]]:
    return {
        "learners, from text": [
            {"utterance": name, "text": scores[name]["text"]} for name in names
        ],
        "learners, from the corpus's phones": [
            {
                "utterance": name,
                "word": word["text"],
                "canonical": " ".join(word["phones"]),
            }
            for name in names
            for word in scores[name]["words"]
        ],
    }


def reader_figures(
    readings: list[Recording], pairs: Pairs, grade: Grade
) -> dict[str, str]:
    """With their own prompts, and then with one word of each changed for a minimal pair."""
    rng = random.Random(0)

    def graded(prompts: dict[str, list[str]]) -> dict[str, list[Json]]:
        return by_utterance(
            grade(
                [
                    {"utterance": name, "text": " ".join(own)}
                    for name, own in prompts.items()
                ]
            )
        )

    prompts = {own.name: [word.spelling for word in own.words] for own in readings}
    right = [word for own in graded(prompts).values() for word in own]
    planted = {
        own.name: found for own in readings if (found := pairs.plant(own.words, rng))
    }
    wrong = graded(
        {
            name: [
                own[at].spelling if at in own else word
                for at, word in enumerate(prompts[name])
            ]
            for name, own in planted.items()
        }
    )
    asked = [
        (wrong[name][at], pair)
        for name, own in planted.items()
        for at, pair in own.items()
    ]
    return {
        "words flagged": share([word["flagged"] for word in right]),
        "words left out or not graded": share(["reason" in word for word in right]),
        "minimal pairs flagged": share([word["flagged"] for word, _ in asked]),
        "and the sound rightly named": share(
            [
                any(
                    error["flagged"]
                    and error["canonical_index"] == pair.place
                    and error["rule"].split()[2] == pair.said.lower()
                    for error in word["errors"]
                )
                for word, pair in asked
            ]
        ),
    }


def lone_words(readings: list[Recording]) -> list[Recording]:
    rng, lone = random.Random(0), []
    for reading in readings:
        words = map(reading.alone, range(len(reading.words)))
        long = [own for own in words if len(own.samples) >= SHORTEST_WORD * RATE]
        for own in rng.sample(long, min(LONE_WORDS, len(long))):
            samples = np.pad(own.samples, int(SILENCE * RATE))
            lone.append(
                Recording(own.name, own.speaker, samples, own.labels, own.words)
            )
    return lone


def listen(work: Path, table: list[Row]) -> Json:
    path = write_table(work / "prompts.csv", table)
    return dict(json.loads(run("listen", path, "--audio", work, "--json")))


def show(title: str, figures: dict[str, str]) -> None:
    print(
        title,
        *(f"  {name}: {value}" for name, value in figures.items()),
        sep="\n",
        flush=True,
    )


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus, grade = data / "speechocean762", partial(listen, work)
    scores, tested = recordings.scores(corpus), recordings.utterances(corpus, "test")
    names = [name for name, _, _ in tested]
    for name, _, path in tested:
        soundfile.write(work / f"{name}.wav", read(path), RATE)
    for title, table in learner_tables(scores, names).items():
        show(title, learner_figures(grade(table), scores))
    if (data / "readers").is_dir():
        readings = list(readers(data, True, slice(None)))
        pairs = Pairs(
            word["text"].lower() for own in scores.values() for word in own["words"]
        )
        for title, own in (
            ("readers' sentences", readings),
            ("readers' lone words", lone_words(readings)),
        ):
            for recording in own:
                soundfile.write(work / f"{recording.name}.wav", recording.samples, RATE)
            show(title, reader_figures(own, pairs, grade))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
