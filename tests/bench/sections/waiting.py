"""Waits, causes and critical path together, and one replay, against the time to open"""
from pathlib import Path

from measure import Command, Cost, run_once, take_turns
from report import print_figure, print_heading
from workspace import Workspace

MOST_OPENINGS = 2
RUNS = [("ring", 10_000_000, "paje", "trace.paje"), ("ring", 100_000_000, "paje", "trace.paje"),
        ("ring", 10_000_000, "otf2", "trace.otf2"), ("ring", 10_000_000, "paraver", "trace.prv"),
        ("many", 10_000_000, "paje", "trace.paje"), ("alltoall", 10_000_000, "paje", "trace.paje")]


def measure(workspace: Workspace, title: str, trace: Path) -> None:
    def command(*arguments: str) -> Command:
        return [workspace.program("src/cli/loomview-cli"), *arguments, trace]

    opening, waits, causes, path, scaled, ideal = take_turns(
        workspace, run_once, command("profile"), command("waits"), command("causes"),
        command("critical-path"), command("whatif", "--scale=useful=0.5"),
        command("whatif", "--ideal-network"))

    def report(label: str, seconds: float, has_target: bool = True) -> None:
        print_figure(f"  {label}", "s", max(seconds, 0.001), MOST_OPENINGS * opening.seconds,
                     1 if has_target else None)

    def beyond(cost: Cost, base: Cost = opening) -> float:
        return max(0, cost.seconds - base.seconds)

    print(f"{title}: {opening.megabytes:,.0f} MB to open, {causes.megabytes:,.0f} MB with causes")
    # The commands for causes and critical path each find the waits first.
    parts = {"clocks and waits": beyond(waits), "causes": beyond(causes, waits),
             "critical path": beyond(path, waits)}
    for label, seconds in parts.items():
        report(label, seconds, has_target=False)
    report("those together", sum(parts.values()))
    report("replay with a state scaled", beyond(scaled))
    report("replay on an ideal network", beyond(ideal))


def run(workspace: Workspace) -> None:
    print_heading(f"{__doc__}\nEach is what its command takes beyond opening.",
                  f"{MOST_OPENINGS}x opening")
    for shape, records, format_name, file_name in RUNS:
        with workspace.simulated(shape, records, file_name, f"--format={format_name}") as trace:
            millions = workspace.scaled(records) / 1e6
            measure(workspace, f"{shape}, {millions:g} M records, {format_name}", trace)
