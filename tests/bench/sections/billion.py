"""1,000 M records under a cap on private memory; runs only when named"""
import math
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import Command, Cost, run_once, take_turns
from private_memory import capped, sampled_peak
from report import judge
from screen import launch_once, watch_until_drawn
from sections.window import FRAME_MS, pan_and_zoom, play
from workspace import BenchError, Workspace

RECORDS = 1_000_000_000
CAP_BYTES = 2_000_000_000
LEAST_CAP_BYTES = 500_000_000  # thread stacks and GTK do not shrink with the trace
REOPEN_SECONDS = 0.3
INDEX_BYTES_PER_RECORD = 16
SCRATCH_BYTES_PER_RECORD = 24
SMALL_RECORDS = 1_000
ROW = "  {:<44}{:>12}{:>12}  {}"


@dataclass(frozen=True)
class CachingWorkspace(Workspace):
    """Its fresh homes share one cache."""
    cache: Path

    @property
    def cap(self) -> int:
        return max(LEAST_CAP_BYTES, self.scaled(CAP_BYTES))

    @contextmanager
    def fresh_home(self) -> Iterator[dict[str, str]]:
        with super().fresh_home() as environment:
            # A trace that is scaled down would be too small to get an index.
            forced = {"LOOMVIEW_INDEX_ABOVE_BYTES": "0"} if self.scale < 1 else {}
            yield environment | forced | {"XDG_CACHE_HOME": str(self.cache)}

    def lack_of_room(self, bytes_per_record: int) -> str | None:
        needed, free = self.scaled(RECORDS) * bytes_per_record, shutil.disk_usage(self.cache).free
        return None if free >= needed else (f"needs up to {needed / 1e6:,.0f} MB in "
                                            f"{self.scratch}, which has {free / 1e6:,.0f} MB")


def print_plain(label: str, figure: str) -> None:
    print(ROW.format(label, figure, "", "").rstrip())


def print_judged(label: str, figure: float, target: float, form: str) -> None:
    ours, allowed = form.format(figure), form.format(target)
    print(ROW.format(label, ours, allowed, judge(f"  {label}", allowed, ours, figure <= target)))


def launch(workspace: Workspace, command: Command) -> Cost:
    return launch_once(workspace, command, watch_until_drawn)


def measure_capped(workspace: CachingWorkspace, label: str,
                   measure: Callable[[Workspace, Command], Cost], command: Command) -> None:
    with sampled_peak() as peak:
        cost = measure(workspace, command)
    print_plain(label, f"{cost.seconds:.1f} s")
    print_judged(f"{label}, private memory", peak.megabytes, workspace.cap / 1e6, "{:,.0f} MB")


def measure_command_line(workspace: CachingWorkspace, trace: Path) -> None:
    render = [workspace.program("src/cli/loomview-cli"), "render", trace, "-o",
              workspace.cache / "timeline.png"]
    measure_capped(workspace, "open and render", run_once, render)
    size = sum(path.stat().st_size for path in workspace.cache.rglob("*.index"))
    print_plain("the index", f"{size / 1e6:,.0f} MB")
    [again] = take_turns(workspace, run_once, render)
    print_judged("reopen and render", again.seconds, REOPEN_SECONDS, "{:.3f} s")


def measure_window(workspace: CachingWorkspace, trace: Path) -> None:
    window = workspace.program("src/ui/loomview")
    shutil.rmtree(workspace.cache / "loomview", ignore_errors=True)
    measure_capped(workspace, "open in the window", launch, [window, trace])
    with workspace.simulated("few", math.ceil(SMALL_RECORDS / workspace.scale)) as small:
        again, least = take_turns(workspace, launch, [window, trace], [window, small])
    print_plain("reopen in the window, from its launch", f"{again.seconds:.3f} s")
    print_judged("reopen in the window, beyond a tiny trace", again.seconds - least.seconds,
                 REOPEN_SECONDS, "{:.3f} s")


def measure_frames(workspace: CachingWorkspace, trace: Path) -> None:
    n_levels = max(5, round(40 + 3 * math.log2(workspace.scale)))
    timings = play(workspace, trace, pan_and_zoom("frames", n_levels))
    times = sorted(timings["frames", "exact"] + timings["frames", "stretched"])
    if not times:
        raise BenchError("nothing moved in the window")
    print_plain("pan and zoom, median frame", f"{median(times):.1f} ms")
    print_judged("pan and zoom, 95th percentile", times[math.ceil(0.95 * len(times)) - 1],
                 FRAME_MS, "{:.1f} ms")


def measure_analysis(workspace: CachingWorkspace, trace: Path, name: str, *options: str) -> None:
    if lack := workspace.lack_of_room(SCRATCH_BYTES_PER_RECORD):
        print(f"  {name} is skipped: it {lack}")
    else:
        measure_capped(workspace, name, run_once,
                       [workspace.program("src/cli/loomview-cli"), name, trace, *options])


def run(plain: Workspace) -> None:
    print(f"\n{__doc__}\nPrivate memory is sampled, and includes the window's loader.")
    print(ROW.format("", "Loomview", "target", "").rstrip())
    with (plain.simulated("ring", RECORDS, "trace.otf2", "--format=otf2", "--slow-rank=5") as trace,
          tempfile.TemporaryDirectory(dir=plain.scratch) as cache):
        workspace = CachingWorkspace(**vars(plain), cache=Path(cache))
        if lack := workspace.lack_of_room(INDEX_BYTES_PER_RECORD):
            raise BenchError(f"the index {lack}; see --scratch and --scale")
        print(f"ring, {workspace.scaled(RECORDS) / 1e6:,g} M records, otf2")
        with capped(workspace.cap):
            measure_command_line(workspace, trace)
            measure_window(workspace, trace)
            measure_frames(workspace, trace)
            measure_analysis(workspace, trace, "causes")
            measure_analysis(workspace, trace, "whatif", "--ideal-network")
