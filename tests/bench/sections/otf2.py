"""Opening OTF2 archives, against otf2-print"""
import re
import subprocess
from pathlib import Path

from measure import Command, run_once, take_turns
from report import print_figure, print_heading
from workspace import Workspace

EVENTS = 11_300_000
SPEED_TARGET = 2
BYTES_PER_EVENT = 16
FEW_LOCATIONS = 1_000
EVENTS_PER_LOCATION = 200
GROWTH = 10
MOST_GROWTH = 12


def count_events(anchor: Path) -> int:
    definitions = subprocess.run(["otf2-print", "-G", anchor], capture_output=True, text=True,
                                 check=True).stdout
    return sum(map(int, re.findall(r"# Events: (\d+)", definitions)))


def opening(workspace: Workspace, anchor: Path) -> Command:
    return ["prlimit", "--nofile=1024", workspace.program("src/cli/loomview-cli"), "profile",
            anchor]


def compare_opening(workspace: Workspace, shape: str) -> None:
    with workspace.simulated(shape, EVENTS, "trace.otf2", "--format=otf2") as anchor:
        ours, peers = take_turns(workspace, run_once, opening(workspace, anchor),
                                 ["otf2-print", "--silent", anchor])
        events = count_events(anchor)
    print_figure(f"{shape}, {events / 1e6:.1f} M events", "s", ours.seconds, peers.seconds,
                 SPEED_TARGET)
    print_figure(f"  memory, against {BYTES_PER_EVENT} B an event", "MB", ours.megabytes,
                 events * BYTES_PER_EVENT / 1e6, 1)


def compare_growth(workspace: Workspace) -> None:
    print_heading("Many OTF2 locations, with 1,024 descriptors", f"{MOST_GROWTH}x fewer's")
    costs = []
    for ranks in (FEW_LOCATIONS, FEW_LOCATIONS * GROWTH):
        with workspace.simulated("many", ranks * EVENTS_PER_LOCATION, "trace.otf2",
                                 "--format=otf2", f"--ranks={ranks}") as anchor:
            costs += take_turns(workspace, run_once, opening(workspace, anchor))
    few, many = costs
    print_figure("10,000 locations against 1,000", "s", many.seconds, MOST_GROWTH * few.seconds, 1)
    print_figure("  peak memory", "MB", many.megabytes, MOST_GROWTH * few.megabytes, 1)


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "otf2-print")
    for shape in ("ring", "alltoall", "pingpong", "holdout"):
        compare_opening(workspace, shape)
    compare_growth(workspace)
