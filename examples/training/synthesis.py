"""Synthetic speech with planted errors, so that the head hears sounds where no word has them."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from scipy.signal import resample_poly

from labels import BLANK, CONSONANTS, VOWELS, Label, unstressed
from recordings import RATE, Recording, Samples

VOICES = ["bryce", "john", "kristin", "ljspeech"]

# Sounds that learners put for one another.
ALIKE = [
    group.split()
    for group in [
        "TH S F T",
        "DH D Z V",
        "V W B F",
        "L R N W",
        "S SH Z",
        "Z JH ZH",
        "SH CH ZH",
        "CH JH T",
        "P B F",
        "T D K",
        "K G HH",
        "M N NG",
        "Y JH",
        "IY IH",
        "IH EH",
        "EH AE EY",
        "AE AH AA",
        "UW UH",
        "OW AO AW",
        "AY EY",
        "ER AO AH",
    ]
]

# As espeak, which these voices were trained with, writes British English.
IPA = {
    **dict(
        zip(
            VOWELS,
            [
                "ɒ",
                "a",
                "ʌ",
                "ɔː",
                "aʊ",
                "aɪ",
                "ɛ",
                "ɜː",
                "eɪ",
                "ɪ",
                "iː",
                "əʊ",
                "ɔɪ",
                "ʊ",
                "uː",
            ],
            strict=True,
        )
    ),
    **dict(
        zip(
            CONSONANTS,
            [
                "b",
                "tʃ",
                "d",
                "ð",
                "f",
                "ɡ",
                "h",
                "dʒ",
                "k",
                "l",
                "m",
                "n",
                "ŋ",
                "p",
                "ɹ",
                "s",
                "ʃ",
                "t",
                "θ",
                "v",
                "w",
                "j",
                "z",
                "ʒ",
            ],
            strict=True,
        )
    ),
    "AH0": "ə",
    "ER0": "ə",
}
BEFORE_R = {"AA": "ɑː", "AO": "ɔː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə"}


def with_error(phones: list[str], rng: random.Random) -> list[str]:
    """A word with one phone replaced, left out or followed by a vowel."""
    place, kind = rng.randrange(len(phones)), rng.random()
    phone = phones[place].rstrip("012")
    stress = phones[place][len(phone) :]
    others = [
        other for group in ALIKE if phone in group for other in group if other != phone
    ]
    if kind < 0.1 and not stress:
        said = [] if len(phones) > 1 else [phone]
    elif kind < 0.17 and not stress:
        said = [phone, "AH0"]
    elif kind < 0.4 or not others:
        said = [rng.choice(VOWELS if stress else CONSONANTS) + stress]
    else:
        said = [rng.choice(others) + stress]
    return phones[:place] + said + phones[place + 1 :]


def spelled(phones: list[str]) -> str:
    """A word as the voices read it."""
    plain, text = [*unstressed(phones), "", ""], ""
    for place, phone in enumerate(phones):
        own, following = plain[place], plain[place + 1]
        if own == "R" and plain[place - 1] in BEFORE_R and following not in VOWELS:
            continue
        sign = (
            BEFORE_R.get(own)
            if following == "R" and plain[place + 2] not in VOWELS
            else None
        )
        text += {"1": "ˈ", "2": "ˌ"}.get(phone[-1], "") + (
            sign or IPA.get(phone) or IPA[own]
        )
        text += "ɹ" if own == "ER" and following in VOWELS else ""
    return text


def labelled(phones: list[str]) -> Iterator[Label]:
    """What the voices say for that. The spelling leaves them to guess at every r after a vowel."""
    plain = [*unstressed(phones), ""]
    for place, phone in enumerate(phones):
        own, following = plain[place], plain[place + 1]
        if phone in ("AH0", "ER0"):
            yield Label(("AH", "ER", "IH"))
        elif own == "R" and following not in VOWELS:
            yield Label((BLANK, "ER", "R"))
        else:
            yield Label(("AA", "AO") if own in ("AA", "AO") else (own,))
        if own == "AO" and following != "R":
            yield Label((BLANK, "R"))


@cache
def load(voice: str) -> tuple[onnxruntime.InferenceSession, dict[str, list[int]], int]:
    name = f"en/en_US/{voice}/medium/en_US-{voice}-medium.onnx"
    model, config = (
        hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json")
    )
    settings, options = (
        json.loads(Path(config).read_text()),
        onnxruntime.SessionOptions(),
    )
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return session, settings["phoneme_id_map"], settings["audio"]["sample_rate"]


def speak(text: str, voice: str, slowness: float) -> Samples:
    session, numbers, rate = load(voice)
    ids = [
        number for sign in f"^{text}." for number in numbers[sign] + numbers["_"]
    ] + numbers["$"]
    inputs = {
        "input": np.array([ids]),
        "input_lengths": np.array([len(ids)]),
        "scales": np.array([0.667, slowness, 0.8], np.float32),
    }
    return np.asarray(
        resample_poly(session.run(None, inputs)[0].ravel(), RATE, rate), np.float32
    )


def misread(name: str, words: list[list[str]], rng: random.Random) -> Recording:
    """Words with stress marks, of which about half are said with an error."""
    said = [with_error(word, rng) if rng.random() < 0.55 else word for word in words]
    voice = rng.choice(VOICES)
    samples = speak(" ".join(map(spelled, said)), voice, rng.uniform(0.95, 1.35))
    return Recording(
        name, voice, samples, [label for word in said for label in labelled(word)]
    )
