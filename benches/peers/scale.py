"""Measures how time and peak memory grow with ten times the input.

It imports nothing large: a child's peak memory is never below its parent's.
"""

from harness import OurSide, Request, Row, Run, Usage, report

# The size at 1×. Any other job can be named, and starts from its standard size.
SIZES = {
    "text-table": 1_000_000,
    "crowd-alpha": 1_000_000,
    "conger": 1_000_000,
    "light": 1_000_000,
    "icc": 1_000_000,
    "crowd-workerrank": 1_000_000,
    "crowd-dawid-skene": 1_000_000,
    "consensus": 1_000_000,
    "rule-counts": 100_000,
    "distance-table": 360,
    "linear-fit": 100_000,
    "train": 100_000,
    "sentences": 100_000,
    "ctc-passage": 300,
    "table7": 100_000,
}
MOST_SECONDS = 60
MOST_MIB = 2048


def growth(job: str, large_input: str, small: Run | Usage, large: Run | Usage) -> Row:
    return {
        "job": job,
        "input_10x": large_input,
        "seconds_1x": small.seconds,
        "seconds_10x": large.seconds,
        "time_growth": large.seconds / small.seconds,
        "mib_1x": small.peak_mib,
        "mib_10x": large.peak_mib,
        "memory_growth": large.peak_mib / small.peak_mib,
        "met": large.seconds <= MOST_SECONDS and large.peak_mib <= MOST_MIB,
    }


def measure(request: Request) -> list[Row]:
    side, rows = OurSide(request), []
    for job in request.chosen(side.sizes, SIZES):
        size = request.scaled(SIZES[job]) if job in SIZES else side.sizes[job]
        small, large = side.run("once", job, size), side.run("once", job, 10 * size)
        rows.append(growth(job, side.describe(job, 10 * size), small, large))
    return rows


if __name__ == "__main__":
    report(measure)
