"""Prints a sentences table of what pocketsphinx hears in a folder of native speech.

The folder has prompts.csv, with each WAV file under its speaker's name, and its text.
"""

import csv
import sys
import wave
from pathlib import Path

from pocketsphinx import Decoder, get_model_path


def main(folder: Path) -> None:
    phones = str(Path(get_model_path(), "en-us", "en-us-phone.lm.bin"))
    decoder = Decoder(
        allphone=phones, lm=None, lw=2.0, beam=1e-20, pbeam=1e-20, loglevel="FATAL"
    )
    out = csv.writer(sys.stdout)
    out.writerow(["utterance", "speaker", "text", "heard"])
    for row in csv.DictReader((folder / "prompts.csv").read_text().splitlines()):
        with wave.open(str(folder / row["file"])) as audio:
            decoder.start_utt()
            decoder.process_raw(audio.readframes(audio.getnframes()), full_utt=True)
            decoder.end_utt()
        heard = " ".join(segment.word for segment in decoder.seg())
        out.writerow([row["file"], row["file"].split("/")[0], row["text"], heard])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
