"""The actions, pages and dialogs of the window: how long each holds the main thread"""
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from sections.views import list_views
from sections.window import PATIENCE_MS, STUDY, Step, Timings, play, steps, verdict
from workspace import Workspace

SMALL_RECORDS = 200
N_WORST = 15
KINDS = ("hold", "work", "drawn", "cost")  # as replay.c prints them
ROW = "  {:<24}{:<32}{:>8}{:>9}{:>9}{:>13}{:>8}  {}"

DIALOGS = ["shortcuts", "export", "go-to-time", "add-bookmark", "align"]
# They ask for a file, leave the window, or have steps of their own.
SPARED = " ".join(["open open-folder open-path open-sample new-window close close-tab detach-tab",
                   "compare-with save-view save-view-as apply-view save-palette load-palette",
                   "reload cancel-loading", *DIALOGS])
SIDE_PAGES = ["Findings", "Details", "Display", "Marks", "Legend"]
WITH_PARAMETERS = {"switch-tab": "(1)", "move-tab": "(1)", "time-unit": "::ms"}
# Each makes further actions possible, or gives them more to do.
PREPARATIONS = [["zoom-in"], ["next-state", "select-pick"], ["sort-by-mpi", "fold-level"]]

TRACES = {
    "small Pajé": ("ring", SMALL_RECORDS, "trace.paje", "--ranks=4"),
    "small OTF2": ("ring", SMALL_RECORDS, "trace.otf2", "--ranks=4", "--format=otf2",
                   "--counters=1"),
    "small Paraver": ("ring", SMALL_RECORDS, "trace.prv", "--ranks=4", "--format=paraver"),
    "10,000 containers": ("many", 2_000_000, "trace.paje"),
    "10,000 in OTF2": ("many", 2_000_000, "trace.otf2", "--format=otf2", "--counters=2"),
    "10,000 in Paraver": ("many", 2_000_000, "trace.prv", "--format=paraver", "--counters=2"),
    "100,000 containers": ("many", 2_000_000, "trace.paje", "--ranks=100000"),
    "a million names": ("names", 10_000_000, "trace.paje"),
    "deep stacks": ("deep", 2_000_000, "trace.paje"),
}
COMPARED = ["small Pajé", "100,000 containers", "a million names"]


def script(views: list[str]) -> list[Step]:
    played = list(STUDY)
    for page in SIDE_PAGES:
        played += steps(f"side page {page}", "press", page)
    for view in views:
        played += steps(f"page {view}", "page", "next-analysis")
    played += steps("analysis-pane", "do", "analysis-pane")
    for actions in PREPARATIONS:
        for action in actions:
            played += steps(action, "do", action)
        played += steps("", "each", SPARED)
    for action in DIALOGS:
        played += [*steps(action, "do", action), *steps(action, "dismiss", "")]
    for action, parameter in WITH_PARAMETERS.items():
        played += steps(action, "do", action + parameter)
    return [*played, *steps("reload", "start", "reload"),
            *steps("cancel-loading", "do", "cancel-loading"), *steps("reload", "do", "reload"),
            *steps("", "left", " ".join([SPARED, *WITH_PARAMETERS]))]


def play_cases(workspace: Workspace) -> Iterator[tuple[str, Timings]]:
    played = script(list_views(workspace.program("src/cli/loomview-cli")))
    for title, recipe in TRACES.items():
        with workspace.simulated(*recipe) as trace:
            for _ in range(workspace.runs):
                yield title, play(workspace, trace, played)
            if title not in COMPARED:
                continue
            with workspace.simulated(*recipe, "--seed=2") as other:
                for _ in range(workspace.runs):
                    yield f"{title}, compared", play(workspace, trace, played, other)


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}; the worst first, in ms\nBeside the hold are its processor time, the time "
          "until the timeline is exact, and the processor\ntime of all threads until they rest.")
    figures: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    left: list[set[str]] = []
    for title, timings in play_cases(workspace):
        left.append({action for action, kind in timings if kind == "left"})
        for action in {action for action, kind in timings if kind == "hold" and action}:
            figures[action, title].append([max(timings[action, kind]) for kind in KINDS])
    worst = sorted((([*map(median, zip(*runs))], *case) for case, runs in figures.items()),
                   reverse=True)
    n_missed = sum(times[0] > PATIENCE_MS for times, *_ in worst)
    print(ROW.format("", "", "hold", "working", "drawn", "all threads", "target", "").rstrip())
    for times, action, title in worst[:max(N_WORST, n_missed)]:
        print(ROW.format(action, title, *(f"{time:.1f}" for time in times),
                         *verdict(f"{action}, {title}", times[0], PATIENCE_MS)))
    print(f"{len({action for action, _ in figures})} actions; "
          f"{n_missed} of {len(worst)} cases missed")
    if never := set.intersection(*left):
        print(f"possible on none of these traces: {', '.join(sorted(never))}")
