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

import numpy as np

import peers
from harness import OurSide, chosen, our_side, report

# As on our side: at least this many runs, and more until this many seconds have passed.
RUNS = 3
BUDGET = 1.0


@dataclass(frozen=True)
class Job:
    """`target` is how many times as fast as the peer we mean to be."""

    package: str
    prepare: Callable[[peers.Arrays], peers.Peer]
    target: int


JOBS = {
    "kappa": Job("scikit-learn", peers.kappa, 50),
    "alpha": Job("krippendorff", peers.alpha, 10),
    "workerrank": Job("scipy", peers.workerrank, 10),
    "dawid-skene": Job("crowd-kit", peers.dawid_skene, 20),
    # Phonetic costs may rightly choose an alignment with more edits.
    "alignment": Job("rapidfuzz", partial(peers.alignment, share=0.98), 2),
    "alignment-unit": Job("rapidfuzz", partial(peers.alignment, share=1.0), 2),
    "mfcc": Job("librosa", peers.mfcc, 3),
    "lpc": Job("praat-parselmouth", peers.lpc, 5),
}


def best_seconds(run: Callable[[], object]) -> float:
    """The least CPU time of several runs, with the garbage collector off."""
    times: list[float] = []
    while len(times) < RUNS or sum(times) < BUDGET:
        gc.disable()
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
        gc.enable()
    return min(times)


def row(
    job: str, peer: str, ours: float, theirs: float, target: int, agree: bool
) -> dict[str, object]:
    return {
        "job": job,
        "peer": peer,
        "ours_ms": 1e3 * ours,
        "peer_ms": 1e3 * theirs,
        "ratio": theirs / ours,
        "target": target,
        "met": theirs / ours >= target,
        "agree": agree,
    }


def compare(side: OurSide, name: str) -> list[dict[str, object]]:
    print(f"timing {name}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        ours = side.run("time", name, folder)
        files = Path(folder).iterdir()
        data = {file.stem: np.fromfile(file, "<" + file.suffix[1:]) for file in files}
    job = JOBS[name]
    peer = job.prepare(data)
    # This first run also warms the peer up.
    agree = peer.agrees(peer.run())
    label = f"{job.package} {version(job.package)}"
    return [row(name, label, ours.seconds, best_seconds(peer.run), job.target, agree)]


def main() -> int:
    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}", file=sys.stderr
    )
    with our_side() as side:
        rows = [found for name in chosen(JOBS) for found in compare(side, name)]
    report(rows)
    return 0 if all(found["agree"] for found in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
