"""Opening Pajé traces, against pj_dump"""
from pathlib import Path

from measure import run_once, take_turns
from report import describe, print_figure, print_heading
from workspace import REFERENCE_RECORDS, Workspace

SPEED_TARGET = 20
MEMORY_TARGET = 6


def compare_opening(workspace: Workspace, name: str, trace: Path) -> None:
    ours, peers = take_turns(workspace, run_once,
                             [workspace.program("src/cli/loomview-cli"), "profile", trace],
                             ["pj_dump", "-q", trace])
    print_figure(describe(name, trace), "s", ours.seconds, peers.seconds, SPEED_TARGET)
    print_figure("  peak memory", "MB", ours.megabytes, peers.megabytes, MEMORY_TARGET)


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "pj_dump -q")
    with workspace.simulated("ring", REFERENCE_RECORDS) as trace:
        compare_opening(workspace, "ring", trace)
    with workspace.smpi() as trace:
        compare_opening(workspace, "SMPI halo exchange", trace)
