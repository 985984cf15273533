"""Writes the built-in lexicon and the grader's table of everyday words. See README.md."""

import argparse
import os.path
import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
LEXICON = HERE / "english.bin"
EVERYDAY = HERE.parents[1] / "gradation-models/data/everyday-1.bin"

# The order of `Phoneme::ALL`.
VOWELS = "AA AE AH AO AW AX AY EH ER EY IH IY OW OY UH UW"
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
PHONEMES = f"{VOWELS} {CONSONANTS}".split()

SCOWL_SIZES = (10, 20, 35)
SCOWL_LISTS = (
    "english-words",
    "american-words",
    "english-contractions",
    "english-upper",
)
BLOCK = 32
LONGEST_EVERYDAY = 10

Words = dict[str, list[bytes]]


def read_cmudict(path: Path) -> Words:
    """Each word's pronunciations. A phone is its phoneme's index plus 40 times its stress digit."""
    words: Words = {}
    for line in path.read_text(encoding="ascii").splitlines():
        word, *phones = line.split(" #")[0].split()
        codes = bytes(
            PHONEMES.index(phone.rstrip("012")) + len(PHONEMES) * int(phone[2:] or 0)
            for phone in phones
        )
        known = words.setdefault(re.sub(r"\(\d+\)$", "", word), [])
        if codes not in known:
            known.append(codes)
    return dict(sorted(words.items()))


def read_scowl(folder: Path) -> dict[str, int]:
    """Each everyday word's band, from 0 for the commonest. Names of letters are left out."""
    bands: dict[str, int] = {}
    for band, size in enumerate(SCOWL_SIZES):
        for name in SCOWL_LISTS:
            path = folder / f"{name}.{size}"
            if name == "english-words" or path.exists():
                for word in path.read_text(encoding="utf-8").lower().split():
                    is_possessive = (
                        word.endswith("'s") and name != "english-contractions"
                    )
                    if not is_possessive and (len(word) > 1 or word in "ai"):
                        bands.setdefault(word, band)
    return bands


def run(new: bytes, old: bytes, flags: int = 0) -> bytes:
    """How many bytes `new` shares with `old`, then the rest, of which there is at least one."""
    shared = min(len(os.path.commonprefix([new, old])), len(new) - 1, 63)
    return bytes([flags | shared, *new[shared:-1], new[-1] | 0x80])


def sounds(codes: bytes) -> bytes:
    return bytes(code % len(PHONEMES) for code in codes)


def pack_lexicon(words: Words, bands: dict[str, int]) -> bytes:
    blocks, starts, by_sound = bytearray(), [], []
    letters = phones = b""
    for number, (word, accepted) in enumerate(words.items()):
        if number % BLOCK == 0:
            starts.append(len(blocks))
            letters = phones = b""
        blocks += run(word.encode(), letters)
        letters = word.encode()
        assert len(accepted) <= 8, word
        for index, codes in enumerate(accepted):
            blocks += run(
                codes,
                phones,
                0x80 * (index + 1 < len(accepted)) | 0x40 * (word in bands),
            )
            phones = codes
            by_sound.append((sounds(codes), number << 3 | index))
    numbers = [
        len(words),
        len(by_sound),
        *starts,
        *(entry for _, entry in sorted(by_sound)),
    ]
    return b"".join(number.to_bytes(3, "little") for number in numbers) + blocks


def pack_everyday(words: Words, bands: dict[str, int]) -> bytes:
    tags: dict[int, int] = {}
    for word in words.keys() & bands.keys():
        for index, codes in enumerate(words[word]):
            if len(codes) <= LONGEST_EVERYDAY:
                key = sum((code + 1) << 6 * at for at, code in enumerate(sounds(codes)))
                tags[key] = min(tags.get(key, 15), bands[word] << 1 | (index > 0))
    return b"".join(
        (key << 4 | tag).to_bytes(8, "little") for key, tag in sorted(tags.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path, help="cmudict.dict")
    parser.add_argument("scowl", type=Path, help="the folder of SCOWL's final lists")
    parser.add_argument(
        "--check", action="store_true", help="compare, and write nothing"
    )
    args = parser.parse_args()
    words, bands = read_cmudict(args.cmudict), read_scowl(args.scowl)
    for path, pack in ((LEXICON, pack_lexicon), (EVERYDAY, pack_everyday)):
        packed = pack(words, bands)
        if not args.check:
            path.write_bytes(packed)
        elif path.read_bytes() != packed:
            raise SystemExit(f"{path.name} is not what these sources give")
        print(f"{path.name}: {len(packed):,} bytes")


if __name__ == "__main__":
    main()
