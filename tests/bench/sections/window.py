"""The real window: frames until the exact picture, and holds of the main thread"""
import math
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median

from report import describe, judge
from screen import HEIGHT, TIMEOUT_SECONDS, WIDTH, virtual_screen
from workspace import BenchError, Workspace

RECORDS = 100_000_000
FRAME_MS = 16
PATIENCE_MS = 100
ROW = "  {:<40}{:>9}{:>9}{:>9}{:>11}{:>8}  {}"

Step = tuple[str, str, str]  # as replay.c reads it
Timings = dict[tuple[str, str], list[float]]  # milliseconds, by phase and kind


def steps(phase: str, verb: str, *arguments: str) -> list[Step]:
    return [(phase, verb, argument) for argument in arguments]


def pan_and_zoom(phase: str, n_levels: int) -> list[Step]:
    """Goes in from the whole run and out again, and pans at each level."""
    return steps(phase, "frame", *["zoom-in", "pan-later", "pan-earlier"] * n_levels,
                 *["pan-later", "pan-earlier", "zoom-out"] * n_levels)


STUDY = [
    *steps("folding", "do", "fold-level", "fold-all", "unfold-all"),
    *steps("sorting", "do", "sort-by-name", "sort-by-work", "sort-by-mpi", "sort-as-traced"),
    *steps("filtering", "press", "Display", "Filter Rows"),
    *steps("filtering", "type", "r", "rank-1", ""),
    *steps("the legend", "press", "Legend"),
    *steps("the legend", "do", "zoom-in", "show-all"),
    *steps("finding", "do", "find"),
    *steps("finding", "type", "e", "MPI_"),
    *steps("finding", "do", "find-next", "find-longest"),
]


def play(workspace: Workspace, trace: Path, script: list[Step], *compared: Path) -> Timings:
    with virtual_screen() as screen, workspace.fresh_home() as environment:
        home = Path(environment["HOME"])
        (home / "script").write_text("".join("\t".join(step) + "\n" for step in script))
        settings = home / ".config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(f"[org/loomview/Loomview]\nwindow-size=({WIDTH}, {HEIGHT})\n")
        environment |= {"DISPLAY": screen.display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1",
                        "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "keyfile",
                        "GTK3_MODULES": str(workspace.program("tests/bench/libreplay.so")),
                        "LOOMVIEW_REPLAY": str(home / "script")}
        try:
            output = subprocess.run([workspace.program("src/ui/loomview"), "--new-window",
                                     "--compare", trace, *compared], env=environment,
                                    stdout=subprocess.PIPE, text=True, check=True,
                                    timeout=TIMEOUT_SECONDS).stdout
        except subprocess.TimeoutExpired as error:
            raise BenchError("the window never came to the end of its script") from error
    timings: Timings = defaultdict(list)
    for line in output.splitlines():
        phase, kind, milliseconds = line.split("\t")
        timings[phase, kind].append(float(milliseconds))
    return timings


def verdict(label: str, milliseconds: float, target: int) -> tuple[str, str]:
    return f"{target} ms", judge(f"  {label}", f"{target} ms", f"{milliseconds:.1f} ms",
                                 milliseconds <= target)


def print_frames(timings: Timings, phase: str, target: int) -> None:
    """A stretched picture does not end a frame: the time runs until the exact one is shown."""
    stretched = timings[phase, "stretched"]
    times = sorted(timings[phase, "exact"] + stretched)
    if not times:
        raise BenchError(f"nothing moved in “{phase}”")
    p95 = times[math.ceil(0.95 * len(times)) - 1]
    print(ROW.format(phase, *(f"{time:.1f}" for time in (median(times), p95, times[-1])),
                     f"{len(stretched)}/{len(times)}", *verdict(phase, p95, target)))


def print_holds(timings: Timings) -> None:
    for (phase, kind), times in timings.items():
        if kind == "hold":
            print(ROW.format(f"longest hold: {phase}", "", "", f"{max(times):.1f}", "",
                             *verdict(f"longest hold: {phase}", max(times), PATIENCE_MS)))


def measure(workspace: Workspace, title: str, trace: Path, script: list[Step], target: int) -> None:
    print(describe(title, trace))
    timings = play(workspace, trace, script + STUDY)
    for phase in dict.fromkeys(phase for phase, verb, _ in script if verb == "frame"):
        print_frames(timings, phase, target)
    print_holds(timings)


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}; one run, in ms")
    print(ROW.format("", "median", "95th", "most", "stretched", "target", "").rstrip())
    with workspace.simulated("ring", RECORDS, "trace.paje", "--counters=1") as trace:
        measure(workspace, "ring with a counter", trace, [
            *steps("opening", "hurry", ""),
            *pan_and_zoom("while Findings are sought", 5),
            *steps("resting", "do", "show-all"),
            *pan_and_zoom("states and arrows", 35),
            *steps("waits on and off", "do", "mark-waits"),
            *pan_and_zoom("with waits marked", 35),
            *steps("waits on and off", "do", "mark-waits"),
            *steps("flames and counters on", "do", "flames", "counter-graphs"),
            *pan_and_zoom("with flames and counters", 35)], FRAME_MS)
    with workspace.simulated("many", RECORDS) as trace:
        measure(workspace, "10,000 rows", trace, pan_and_zoom("all rows fitted", 15), PATIENCE_MS)
    ranks = max(1000, workspace.scaled(100_000))
    with workspace.simulated("many", RECORDS // 5, "trace.paje", f"--ranks={ranks}") as trace:
        measure(workspace, f"{ranks:,} containers", trace, [
            *steps("tall rows", "press", "Display", "Fit All Rows"),
            *steps("scrolling", "frame", *["scroll-down"] * 100, *["page-down"] * 50)], FRAME_MS)
    with workspace.simulated("names", RECORDS // 50) as trace:
        measure(workspace, "many names", trace, [], FRAME_MS)
