"""Has Praat itself write the TextGrids beside this file. It needs praat-parselmouth."""

from pathlib import Path

import parselmouth
from parselmouth.praat import call

HERE = Path(__file__).resolve().parent

Intervals = list[tuple[float, str]]

# Each interval's end and label.
WORDS: Intervals = [(0.1, ""), (0.4, "this"), (0.8, "cat"), (1.0, "")]
ENDS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.8, 0.9, 1.0]
ARPABET = ["sil", "DH,D,s", "IH1", "S", "K", "AE1,EH*,s", "T,sil,d", "sil,AH,a", ""]
IPA = ["", "ð,d,s", "ɪ", "s", "k", "æ,ɛ*,s", "t,sil,d", "sil,ə,a", "sp"]
NOTES: Intervals = [(0.5, 'said "dis"!\nxmin = 3 [1]'), (1.0, "")]


def grid(phones: list[str]) -> parselmouth.Data:
    made = call("Create TextGrid", 0, 1, "words bell phones notes", "bell")
    call(made, "Insert point", 2, 0.25, "ding")
    for tier, intervals in ((1, WORDS), (3, list(zip(ENDS, phones))), (4, NOTES)):
        for number, (end, label) in enumerate(intervals, start=1):
            if end < 1:
                call(made, "Insert boundary", tier, end)
            call(made, "Set interval text", tier, number, label)
    return made


def main() -> None:
    trigraphs = grid(IPA)
    call(trigraphs, "Convert to backslash trigraphs")
    # Praat writes UTF-16 unless all of the text is ASCII.
    for name, made in (
        ("ascii", grid(ARPABET)),
        ("utf16", grid(IPA)),
        ("trigraphs", trigraphs),
    ):
        call(made, "Save as text file", str(HERE / f"{name}-long.TextGrid"))
        call(made, "Save as short text file", str(HERE / f"{name}-short.TextGrid"))


if __name__ == "__main__":
    main()
