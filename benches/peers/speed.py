"""Times both sides of each job, and checks that their answers agree."""

import gc
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median

import numpy as np

import peers
from harness import OurSide, Request, Row, report

# As on our side: at least this many runs, and more until this many seconds have passed.
RUNS = 3
BUDGET = 1.0
# A peer that has taken this many seconds is not run again.
PATIENCE = 8.0


@dataclass(frozen=True)
class Rival:
    """`target` is how many times as fast as this peer we mean to be."""

    package: str
    prepare: Callable[[peers.Arrays], peers.Peer]
    target: int = 2


RIVALS = {
    "kappa": [
        Rival("scikit-learn", peers.kappa, 50),
        Rival("numpy", peers.kappa_by_bincount),
    ],
    "alpha": [Rival("krippendorff", peers.alpha, 10)],
    "alpha-shuffled": [Rival("krippendorff", peers.alpha)],
    "fleiss": [Rival("statsmodels", peers.fleiss)],
    "pearson": [Rival("numpy", peers.pearson)],
    "spearman": [Rival("scipy", peers.spearman)],
    "workerrank": [Rival("scipy", peers.workerrank, 10)],
    "dawid-skene": [Rival("crowd-kit", peers.dawid_skene, 20)],
    # Phonetic costs may rightly choose an alignment with more edits.
    "alignment": [Rival("rapidfuzz", partial(peers.alignment, share=0.98))],
    "alignment-unit": [Rival("rapidfuzz", partial(peers.alignment, share=1.0))],
    "linear": [Rival("scipy", peers.linear, 3)],
    "mfcc": [Rival("librosa", peers.mfcc, 3)],
    "lpc": [Rival("praat-parselmouth", peers.lpc, 5)],
    "ctc": [Rival("torch", peers.ctc, 100)],
}


def median_seconds(run: Callable[[], object]) -> float:
    """The median CPU time of several runs, with the garbage collector off."""
    times: list[float] = []
    spent = 0.0
    while spent < BUDGET or (len(times) < RUNS and spent < PATIENCE):
        gc.disable()
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
        gc.enable()
        spent += times[-1]
    return median(times)


def row(
    side: OurSide, job: str, peer: str, ours: float, theirs: float, target: int
) -> Row:
    return {
        "job": job,
        "input": side.describe(job, side.sizes[job]),
        "peer": peer,
        "ours_ms": 1e3 * ours,
        "peer_ms": 1e3 * theirs,
        "ratio": theirs / ours,
        "target": target,
        "met": theirs / ours >= target,
        "agree": None,
    }


def compare(side: OurSide, job: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        ours = side.run("export", job, side.sizes[job], folder)
        files = Path(folder).iterdir()
        data = {file.stem: np.fromfile(file, "<" + file.suffix[1:]) for file in files}
    rows = []
    for rival in RIVALS[job]:
        peer = rival.prepare(data)
        # This first run also warms the peer up.
        agree = bool(peer.agrees(peer.run()))
        name = f"{rival.package} {version(rival.package)}"
        found = row(
            side, job, name, ours.seconds, median_seconds(peer.run), rival.target
        )
        rows.append(found | {"agree": agree})
    return rows


def grader(side: OurSide, job: str) -> list[Row]:
    """With no peer to beat, the ratio is to the time allowed."""
    size = side.sizes[job]
    ours = side.run("time", job, size).seconds
    return [row(side, job, "none: a million words a second", ours, size / 1e6, 1)]


def real_time(side: OurSide, job: str) -> list[Row]:
    """The ratio is to the length of the speech."""
    size = side.sizes[job]
    ours = side.run("time", job, size).seconds
    return [row(side, job, "none: real time", ours, size, 5000)]


def grader_ready(side: OurSide, job: str) -> list[Row]:
    """Only a fresh process shows what the first word costs."""
    ours = median(side.run("once", job, 1).seconds for _ in range(RUNS))
    side.sizes[job] = 1
    return [row(side, job, "none: the first word in 5 ms", ours, 5e-3, 1)]


def measure(request: Request) -> list[Row]:
    checks = dict.fromkeys(RIVALS, compare) | {
        "ctc-sentences": real_time,
        "ctc-passage": real_time,
        "grader": grader,
        "grader-ready": grader_ready,
        "lexicon-ready": grader_ready,
    }
    jobs = request.chosen(checks, checks)
    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}", file=sys.stderr
    )
    side = OurSide(request)
    return [found for job in jobs for found in checks[job](side, job)]


if __name__ == "__main__":
    report(measure)
