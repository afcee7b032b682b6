"""Every analysis of 100 M records, through the window's pane and through the command line"""
import math
import random
import re
import subprocess
from pathlib import Path
from statistics import median

from measure import run_once, take_turns
from sections.window import PATIENCE_MS, Step, Timings, pan_and_zoom, play, steps, verdict
from workspace import BenchError, Workspace

RECORDS = 100_000_000
RANGE_MS = 50
QUICK_VIEWS = {"profile", "calltree", "matrix"}
N_RANGES = 16
ROW = "  {:<14}{:>8}{:>8}{:>8}{:>10}{:>10}{:>11}  {}"


def list_views(cli: Path) -> list[str]:
    """In the order of the pane's tabs. The refusal of an unknown one names them all."""
    refusal = subprocess.run([cli, "render", "--view=?", "-o", "none.png", "none"],
                             env={"LC_ALL": "C"}, capture_output=True, text=True).stderr
    known = re.search(r"Choose from: ([^.]+)\.", refusal)
    if not known:
        raise BenchError(f"the views are not listed in: {refusal}")
    return [view for view in known[1].split(", ") if view != "timeline"]


def random_walk(view: str) -> list[Step]:
    """Wanders among ranges of over a tenth of the run, which cost the most."""
    chance = random.Random(view)
    actions, depth = [], 0
    for _ in range(N_RANGES):
        choices = ["zoom-in"] * (depth < 5) + ["zoom-out", "pan-later", "pan-earlier"] * (depth > 1)
        actions.append(chance.choice(choices))
        depth += {"zoom-in": 1, "zoom-out": -1}.get(actions[-1], 0)
    return steps(f"{view} ranges", "page", *actions)


def script(views: list[str]) -> list[Step]:
    played: list[Step] = []
    for view in views:
        played += [*steps(view, "page", "next-analysis"), *random_walk(view),
                   *pan_and_zoom(f"{view} frames", 4), *steps(view, "do", "show-all")]
    return played


def percentile_95(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def print_window(timings: Timings, views: list[str], opening_ms: int) -> None:
    print(ROW.format("window, ms", "first", "median", "most", "frame 95", "hold", "target",
                     "").rstrip())
    for view in views:
        first, ranges = timings[view, "page"][0], timings[f"{view} ranges", "page"]
        frames = timings[f"{view} frames", "exact"] + timings[f"{view} frames", "stretched"]
        hold = max(timings[view, "hold"] + timings[f"{view} ranges", "hold"])
        figures = (first, median(ranges), max(ranges), percentile_95(frames), hold)
        target, outcome = verdict(f"{view} page", max(ranges),
                                  RANGE_MS if view in QUICK_VIEWS else opening_ms)
        if first > opening_ms:
            outcome += "; at first SLOWER than opening"
        if hold > PATIENCE_MS:
            outcome += "; HELD the window"
        print(ROW.format(view, *(f"{time:.1f}" for time in figures), target, outcome))


def measure(workspace: Workspace, title: str, trace: Path) -> None:
    cli = workspace.program("src/cli/loomview-cli")
    views = list_views(cli)
    picture = workspace.scratch / "view.png"
    opening, *costs = take_turns(workspace, run_once, [cli, "info", trace], *(
        [cli, "render", trace, f"--view={view}", "-o", picture] for view in views))
    picture.unlink()
    opening_ms = round(opening.seconds * 1000)
    print(f"{title}, opens in {opening_ms} ms")
    print_window(play(workspace, trace, script(views)), views, opening_ms)
    print(ROW.format("render, ms", "all", "beyond", "", "", "", "target", "").rstrip())
    for view, cost in zip(views, costs):
        beyond = (cost.seconds - opening.seconds) * 1000
        print(ROW.format(view, f"{cost.seconds * 1000:.0f}", f"{beyond:.0f}", "", "", "",
                         *verdict(f"{view} figure", beyond, opening_ms)), flush=True)


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}\nThe window's times run from the key to the table and chart on the screen: "
          "for the whole run\nat first, then for random ranges. Frames are of pans and zooms "
          "with that page open.")
    with workspace.simulated("ring", RECORDS, "trace.otf2", "--format=otf2",
                             "--counters=2") as trace:
        measure(workspace, "ring with counters", trace)
    with workspace.simulated("many", RECORDS) as trace:
        measure(workspace, "10,000 rows", trace)
