"""Every action of the window that needs no dialog: how long it holds the main thread"""
from collections import defaultdict
from statistics import median

from sections.window import PATIENCE_MS, Step, play, steps, verdict
from workspace import Workspace

SMALL_RECORDS = 200
N_WORST = 15
ROW = "  {:<24}{:<22}{:>8}{:>9}{:>8}  {}"

# They ask in a dialog or a popover, or leave the window.
SPARED = ("open open-folder open-path open-sample new-window close close-tab detach-tab shortcuts "
          "export compare-with save-view save-view-as apply-view save-palette load-palette "
          "go-to-time add-bookmark align")
WITH_PARAMETERS = {"switch-tab": "(1)", "move-tab": "(1)", "time-unit": "::ms"}
# Each makes further actions possible, or gives them more to do.
PREPARATIONS = [["zoom-in"], ["next-state", "select-pick"], ["sort-by-mpi", "fold-level"]]

TRACES = {
    "small Pajé": ("ring", SMALL_RECORDS, "trace.paje", "--ranks=4"),
    "small OTF2": ("ring", SMALL_RECORDS, "trace.otf2", "--ranks=4", "--format=otf2",
                   "--counters=1"),
    "small Paraver": ("ring", SMALL_RECORDS, "trace.prv", "--ranks=4", "--format=paraver"),
    "10,000 containers": ("many", 2_000_000, "trace.paje"),
    "100,000 containers": ("many", 2_000_000, "trace.paje", "--ranks=100000"),
    "a million names": ("names", 10_000_000, "trace.paje"),
    "deep stacks": ("deep", 2_000_000, "trace.paje"),
}


def script() -> list[Step]:
    played: list[Step] = []
    for actions in PREPARATIONS:
        for action in actions:
            played += steps(action, "do", action)
        played += steps("", "each", f"{SPARED} reload")
    for action, parameter in WITH_PARAMETERS.items():
        played += steps(action, "do", action + parameter)
    return [*played, *steps("", "each", SPARED),
            *steps("", "left", " ".join([SPARED, *WITH_PARAMETERS]))]


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}; the worst first, in ms")
    holds: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    left: list[set[str]] = []
    for title, recipe in TRACES.items():
        with workspace.simulated(*recipe) as trace:
            for _ in range(workspace.runs):
                timings = play(workspace, trace, script())
                left.append({action for action, kind in timings if kind == "left"})
                for action in {action for action, kind in timings if kind == "hold" and action}:
                    holds[action, title].append((max(timings[action, "hold"]),
                                                 max(timings[action, "work"])))
    worst = sorted(((*map(median, zip(*runs)), *case) for case, runs in holds.items()),
                   reverse=True)
    n_missed = sum(hold > PATIENCE_MS for hold, *_ in worst)
    print(ROW.format("", "", "hold", "working", "target", "").rstrip())
    for hold, work, action, title in worst[:max(N_WORST, n_missed)]:
        print(ROW.format(action, title, f"{hold:.1f}", f"{work:.1f}",
                         *verdict(f"{action}, {title}", hold, PATIENCE_MS)))
    print(f"{len({action for action, _ in holds})} actions; "
          f"{n_missed} of {len(worst)} cases missed")
    if never := set.intersection(*left):
        print(f"possible on none of these traces: {', '.join(sorted(never))}")
