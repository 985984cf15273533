"""Measures the example programs as a whole: start, reading, work and printing."""

import sys
import tempfile
from pathlib import Path

from harness import OurSide, Request, Row, Usage, build, execute, report
from scale import growth

# What each program's input counts, its size at 1×, and the arguments.
PROGRAMS = {
    "raters": ("ratings", 1_000_000, "ratings.csv"),
    "align": ("words", 100_000, "words.csv"),
    "grade": ("words", 100_000, "words.csv"),
    "train": ("words", 100_000, "words.csv ratings.csv --out model.json"),
    "evaluate": ("words", 100_000, "words.csv ratings.csv"),
    "diagnose": ("words", 100_000, "words.csv"),
    "distances": ("seconds", 360, "segments.csv"),
}


def run(side: OurSide, program: Path, size: int) -> Usage:
    unit, _, arguments = PROGRAMS[program.name]
    print(f"timing {program.name} on {size:,} {unit}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        execute(
            [side.program, "files", unit, str(size), side.words, folder], side.output
        )
        return execute(
            [program, *arguments.split(), "--json"], Path(folder, "output.json")
        )


def measure(request: Request) -> list[Row]:
    names = request.chosen(PROGRAMS, PROGRAMS)
    built = build("-p", "capt-examples", *(f"--example={name}" for name in names))
    programs = {program.name: program for program in built}
    side, rows = OurSide(request), []
    for name in names:
        unit, standard, _ = PROGRAMS[name]
        size = request.scaled(standard)
        small, large = (run(side, programs[name], n) for n in (size, 10 * size))
        rows.append(growth(name, f"{10 * size:,} {unit}", small, large))
    return rows


if __name__ == "__main__":
    report(measure)
