"""Opening Paraver traces, against a checksum of the file"""
from pathlib import Path

from measure import run_once, take_turns
from report import describe, print_figure, print_heading
from workspace import Workspace

SPEED_TARGET = 1
MOST_MEMORY_PER_FILE_BYTE = 0.6


def compare_opening(workspace: Workspace, name: str, trace: Path) -> None:
    ours, peers = take_turns(workspace, run_once,
                             [workspace.program("src/cli/loomview-cli"), "profile", trace],
                             ["md5sum", trace])
    print_figure(describe(name, trace), "s", ours.seconds, peers.seconds, SPEED_TARGET)
    print_figure("  peak memory, against its size", "MB", ours.megabytes,
                 trace.stat().st_size / 1e6, round(1 / MOST_MEMORY_PER_FILE_BYTE, 2))


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "md5sum")
    for name, records, options in [("2 counters", 7_000_000, ["--counters=2"]),
                                   ("8 counters, callers", 11_000_000,
                                    ["--counters=8", "--callers=3"])]:
        with workspace.simulated("ring", records, "trace.prv", "--format=paraver",
                                 *options) as trace:
            compare_opening(workspace, name, trace)
