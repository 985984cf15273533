"""Writes words.txt, the words that feedback may show to a learner. See README.md."""

import argparse
import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCOWL_SIZES = (10, 20, 35)
SCOWL_LISTS = ("english-words", "american-words", "british-words")
# A rarer word is listed only if it is this short, since errors seldom make a longer one.
SHORT = 5


def read_scowl(folder: Path) -> dict[str, int]:
    """Each word with the smallest size of dictionary that has it."""
    sizes: dict[str, int] = {}
    for size in SCOWL_SIZES:
        for name in SCOWL_LISTS:
            for word in (folder / f"{name}.{size}").read_text(encoding="utf-8").split():
                if re.fullmatch("[a-z]{2,}", word):
                    sizes.setdefault(word, size)
    return sizes


def unsuitable() -> set[str]:
    stems = re.sub("#.*", "", (HERE / "unsuitable.txt").read_text()).split()
    forms = set(stems)
    for stem in (own for own in stems if len(own) > 2):
        bases = [stem.removesuffix("e"), stem + stem[-1]]
        forms |= {base + ending for base in bases for ending in ("ed", "ing")}
        forms |= {stem + "es" if stem.endswith(("s", "x", "h")) else stem + "s"}
    return forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocabulary", type=Path, help="bert-base-cased's vocab.txt")
    parser.add_argument("cmudict", type=Path, help="cmudict.dict")
    parser.add_argument("scowl", type=Path, help="the folder of SCOWL's final lists")
    args = parser.parse_args()
    banned = unsuitable()
    sizes = {
        word: size
        for word, size in read_scowl(args.scowl).items()
        if word not in banned
    }
    tokens = args.vocabulary.read_text(encoding="utf-8").split("\n")
    common = [token for token in tokens if token in sizes]
    spoken = {line.split()[0] for line in args.cmudict.read_text().splitlines()}
    rarer = [
        word
        for word in sizes.keys() - set(common)
        if sizes[word] < SCOWL_SIZES[-1] or (len(word) <= SHORT and word in spoken)
    ]
    rarer.sort(key=lambda word: (sizes[word], word))
    (HERE / "words.txt").write_text("\n".join([*common, *rarer, ""]))


if __name__ == "__main__":
    main()
