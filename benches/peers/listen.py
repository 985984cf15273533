"""Times `listen` beside the same two networks under `transformers`, each as a whole process."""

import statistics
import sys
import wave
from pathlib import Path

import numpy as np

from harness import Request, Row, build, execute, report

HERE = Path(__file__).parent
SHIPPED = HERE.parents[1] / "examples/data/listen"
PROMPT = "I shut my eyes for one breath."
# The seconds of each recording, and the ratio to reach.
JOBS = {"one": ([5], 2), "batch": ([3, 5, 8] * 24, 1)}
RUNS = 3


def record(folder: Path, lengths: list[int]) -> Path:
    """Repeats a second of the shipped recording to each length, and gives the table of them."""
    with wave.open(str(SHIPPED / "learner.wav")) as learner:
        form, sound = learner.getparams(), learner.readframes(learner.getnframes())
    # With just these margins, `listen` neither cuts silence nor adds any, so both sides do the same work.
    second = form.framerate * form.sampwidth
    speech, margin = sound[second : 2 * second], bytes(3 * second // 10)
    # The last frame reaches 80 samples further, and `listen` would drop a part of a frame.
    overlap = bytes(80 * form.sampwidth)
    for number, seconds in enumerate(lengths):
        with wave.open(str(folder / f"{number}.wav"), "wb") as out:
            out.setparams(form)
            out.writeframes(
                margin
                + (speech * seconds)[: seconds * second - 2 * len(margin)]
                + margin
                + overlap
            )
    rows = "".join(f"{number},{PROMPT}\n" for number in range(len(lengths)))
    (folder / "prompts.csv").write_text("utterance,text\n" + rows)
    return folder / "prompts.csv"


def measure(request: Request) -> list[Row]:
    (program,) = build(
        "-p", "capt-examples", "--example", "listen", "--features", "listen"
    )
    rows: list[Row] = []
    for job in request.chosen(JOBS, JOBS):
        print(f"timing {job}", file=sys.stderr)
        (lengths, target), folder = JOBS[job], request.scratch / job
        lengths = lengths[: request.scaled(len(lengths))]
        folder.mkdir()
        ours: list[str | Path] = [
            program,
            record(folder, lengths),
            "--audio",
            folder,
            "--json",
        ]
        peer: list[str | Path] = [sys.executable, "-B", HERE / "listen_peer.py", folder]
        # This run downloads the model, if it must.
        execute([*ours, "--save-posteriors", "ours"], folder / "ours.json")
        runs = [
            [execute(own, folder / "out") for own in (ours, peer)] for _ in range(RUNS)
        ]
        seconds = [
            statistics.median(run[side].seconds for run in runs) for side in (0, 1)
        ]
        gaps = [
            np.abs(
                np.exp(np.load(folder / f"ours/{name}.npy"))
                - np.exp(np.load(folder / f"{name}.npy"))
            ).max()
            for name in range(len(lengths))
        ]
        rows.append(
            {
                "job": job,
                "input": f"{sum(lengths)} seconds",
                "ours_s": seconds[0],
                "peer_s": seconds[1],
                "ratio": seconds[1] / seconds[0],
                "target": target,
                "peer_networks_s": float((folder / "out").read_text()),
                "ours_mib": runs[0][0].peak_mib,
                "peer_mib": runs[0][1].peak_mib,
                "agree": bool(max(gaps) < 1e-3),
            }
        )
    return rows


if __name__ == "__main__":
    report(measure)
