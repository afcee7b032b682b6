"""A comparison of two traces, against the time to open both"""
from pathlib import Path

from measure import Command, run_once, take_turns
from report import print_figure, print_heading
from workspace import Workspace

MOST_OPENINGS = 1.2
RECORDS = 10_000_000
FILES = {"paje": "trace.paje", "otf2": "trace.otf2", "paraver": "trace.prv"}
PAIRS = [("ring", "paje", "paje"), ("ring", "otf2", "paraver"), ("many", "paje", "paje")]
GROUPINGS = ["state", "container", "path"]


def measure(workspace: Workspace, title: str, first: Path, second: Path) -> None:
    def command(*arguments: str | Path) -> Command:
        return [workspace.program("src/cli/loomview-cli"), *arguments]

    open_first, open_second, *comparisons = take_turns(
        workspace, run_once, command("info", first), command("info", second),
        *(command("compare", first, second, f"--by={by}") for by in GROUPINGS))
    opening = open_first.seconds + open_second.seconds
    print(f"{title}: {opening:.3f} s to open both")
    for by, cost in zip(GROUPINGS, comparisons):
        print_figure(f"  by {by}", "s", cost.seconds, MOST_OPENINGS * opening, 1)


def run(workspace: Workspace) -> None:
    print_heading(f"{__doc__}\nEach includes the opening.", f"{MOST_OPENINGS}x opening")
    millions = workspace.scaled(RECORDS) / 1e6
    for shape, format_a, format_b in PAIRS:
        with (workspace.simulated(shape, RECORDS, FILES[format_a], f"--format={format_a}") as first,
              workspace.simulated(shape, RECORDS, FILES[format_b], f"--format={format_b}",
                                  "--slow-rank=1") as second):
            measure(workspace, f"{shape}, {millions:g} M records, {format_a} and {format_b}",
                    first, second)
