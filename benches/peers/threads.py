"""Times batch work without the rayon feature and with it, and compares the answers."""

import os

from harness import OurSide, Request, Row, report

# The work that uses threads. Any other job can be named.
JOBS = [
    "kappa",
    "light",
    "crowd-workerrank",
    "dawid-skene",
    "consensus",
    "alignment-batch",
    "network",
    "mfcc",
    "lpc",
    "distance-table",
    "grader-batch",
    "train",
    "table7",
]


def measure(request: Request) -> list[Row]:
    plain, threaded = OurSide(request), OurSide(request, "rayon")
    cores = os.cpu_count() or 1
    rows: list[Row] = []
    for job in request.chosen(plain.sizes, JOBS):
        size = plain.sizes[job]
        one = plain.run("check", job, size)
        many = threaded.run("check", job, size, threads=cores)
        rows.append(
            {
                "job": job,
                "input": plain.describe(job, size),
                "threads": cores,
                "plain_ms": 1e3 * one.clock_seconds,
                "rayon_ms": 1e3 * many.clock_seconds,
                "speed_up": one.clock_seconds / many.clock_seconds,
                "cores_busy": many.seconds / many.clock_seconds,
                "agree": one.fingerprint == many.fingerprint,
            }
        )
    return rows


if __name__ == "__main__":
    report(measure)
