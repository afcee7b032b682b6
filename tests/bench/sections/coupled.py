"""Two runs stacked in the real window: frames until both exact pictures"""
from report import describe
from sections.window import FRAME_MS, ROW, pan_and_zoom, play, print_frames, print_holds, steps
from workspace import Workspace

RECORDS = 10_000_000


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}; one run, in ms")
    print(ROW.format("", "median", "95th", "most", "stretched", "target", "").rstrip())
    script = [*pan_and_zoom("with the Compare page", 25),
              *steps("folding the page", "do", "analysis-pane"),
              *pan_and_zoom("at full height", 25),
              *steps("moving one run", "frame", *["shift-later", "shift-earlier"] * 20)]
    with workspace.simulated("ring", RECORDS, "trace.paje") as first, \
            workspace.simulated("ring", RECORDS, "trace.prv", "--format=paraver") as second:
        print(describe("ring", first))
        print(describe("ring", second))
        timings = play(workspace, first, script, second)
    for phase in dict.fromkeys(phase for phase, verb, _ in script if verb == "frame"):
        print_frames(timings, phase, FRAME_MS)
    print_holds(timings)
