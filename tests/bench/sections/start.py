"""Launch until the timeline of a 10 kB trace is drawn"""
from measure import take_turns
from screen import launch_once
from sections.actions import TRACES
from sections.window import verdict
from workspace import Workspace

TARGET_MS = 300


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}")
    loomview = workspace.program("src/ui/loomview")
    for title in (title for title in TRACES if title.startswith("small")):
        with workspace.simulated(*TRACES[title]) as trace:
            [cost] = take_turns(workspace, launch_once, [loomview, trace])
        milliseconds = cost.seconds * 1000
        print("  {:<24}{:>6.0f} ms{:>9}  {}".format(
            title, milliseconds, *verdict(title, milliseconds, TARGET_MS)))
