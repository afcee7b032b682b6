"""Waits, causes and critical path together, and one replay, against the time to open"""
import subprocess
from pathlib import Path
from statistics import median

from report import print_figure, print_heading
from workspace import BenchError, Workspace

MOST_OPENINGS = 2
RUNS = [("ring", 10_000_000, "paje", "trace.paje"), ("ring", 100_000_000, "paje", "trace.paje"),
        ("ring", 10_000_000, "otf2", "trace.otf2"), ("ring", 10_000_000, "paraver", "trace.prv"),
        ("many", 10_000_000, "paje", "trace.paje"), ("alltoall", 10_000_000, "paje", "trace.paje")]
# A label, the phases of bench-waiting that it adds up, and its target. A replay's table also needs
# the measured waits.
FIGURES = [("graph and clocks", ["graph"], None),
           ("waits", ["waits"], None),
           ("causes", ["causes"], None),
           ("critical path", ["path"], None),
           ("those together", ["graph", "waits", "causes", "path"], 1),
           ("replay with a state scaled", ["graph", "waits", "order", "scaled"], 1),
           ("replay on an ideal network", ["graph", "waits", "order", "ideal"], 1)]


def time_phases(workspace: Workspace, trace: Path) -> dict[str, float]:
    with workspace.fresh_home() as environment:
        result = subprocess.run([workspace.program("tests/render/bench-waiting"), trace],
                                env=environment, capture_output=True, text=True)
    if result.returncode != 0:
        raise BenchError(f"bench-waiting failed:\n{result.stderr}")
    return {phase: float(seconds) for phase, seconds in map(str.split, result.stdout.splitlines())}


def measure(workspace: Workspace, trace: Path) -> None:
    rounds = [time_phases(workspace, trace) for _ in range(workspace.runs)]
    allowed = MOST_OPENINGS * median(times["opening"] for times in rounds)
    for label, phases, target in FIGURES:
        seconds = median(sum(times[phase] for phase in phases) for times in rounds)
        print_figure(f"  {label}", "s", seconds, allowed, target)


def run(workspace: Workspace) -> None:
    print_heading(f"{__doc__}\nAll are timed in the process that opens the trace. Each replay "
                  "includes the graph and the waits.", f"{MOST_OPENINGS}x opening")
    for shape, records, format_name, file_name in RUNS:
        with workspace.simulated(shape, records, file_name, f"--format={format_name}") as trace:
            print(f"{shape}, {workspace.scaled(records) / 1e6:g} M records, {format_name}")
            measure(workspace, trace)
