"""Launch until the timeline is drawn, against ViTE"""
from measure import take_turns
from report import describe, print_figure, print_heading
from screen import launch_once
from workspace import REFERENCE_RECORDS, Workspace

SPEED_TARGET = 25


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "ViTE")
    loomview = workspace.program("src/ui/loomview")
    with workspace.simulated("ring", REFERENCE_RECORDS) as trace:
        ours, peers = take_turns(workspace, launch_once, [loomview, trace], ["vite", trace])
        print_figure(describe("ring", trace), "s", ours.seconds, peers.seconds, SPEED_TARGET)
        print_figure("  the window's peak memory", "MB", ours.megabytes, peers.megabytes, None)
