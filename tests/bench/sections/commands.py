"""Every command and view on small, growing and oddly shaped traces, with the worst gaps first"""
import re
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from measure import Command, Cost, run_once, take_turns
from report import judge
from sections.compare import FILES
from workspace import BenchError, Workspace

MOST_SECONDS_WHEN_SMALL = 0.02
MOST_GROWTH = 12
# No target is set for this: it marks where a command, not the opening, makes the user wait.
MOST_OPENINGS = 3
ROWS_WITHIN_TARGET = 5

SMALL_RECORDS = 200  # about 10 kB
RECORDS = 2_000_000
RANKS = 100_000
RECORDS_PER_RANK = 25
SHAPE_RECORDS = 2_000_000
RECORDS_FOR_A_MILLION_NAMES = 10_000_000
COMPRESSORS = {"gzip": ".gz", "zstd": ".zst"}
OPENING = "info"

Costs = dict[str, Cost]


@dataclass(frozen=True)
class Figure:
    case: str
    command: str
    value: float
    limit: float
    unit: str
    detail: str = ""


def read_help(*command: str | Path) -> str:
    return subprocess.run([*command, "--help"], env={"LC_ALL": "C"}, capture_output=True,
                          text=True, check=True).stdout


def list_help_section(program: Path, heading: str) -> list[str]:
    """Returns the first word of each line under a heading of --help."""
    lines = read_help(program).partition(f"\n{heading}:\n")[2].partition("\n\n")[0].splitlines()
    if not lines:
        raise BenchError(f"{program} --help lists no {heading}")
    return [line.split()[0] for line in lines]


def list_commands(cli: Path, trace: Path, picture: Path, with_views: bool) -> dict[str, Command]:
    needs: dict[str, Command] = {"render": ["-o", picture], "compare": [trace],
                                 "whatif": ["--scale=useful=0.5"]}
    commands: dict[str, Command] = {name: [cli, name, trace, *needs.get(name, [])]
                                    for name in list_help_section(cli, "Commands")}
    if with_views:
        for view in re.findall(r"^Options of --view (\S+):", read_help(cli, "render"), re.M):
            commands[f"view {view}"] = [*commands["render"], f"--view={view}", *needs.get(view, [])]
    return commands


def measure(workspace: Workspace, trace: Path, with_views: bool = False) -> Costs:
    with workspace.fresh_home() as environment:
        commands = list_commands(workspace.program("src/cli/loomview-cli"), trace,
                                 Path(environment["HOME"]) / "picture.png", with_views)
        return dict(zip(commands, take_turns(workspace, run_once, *commands.values())))


def simulated(workspace: Workspace, shape: str, records: int, file_format: str = "paje",
              *options: str) -> AbstractContextManager[Path]:
    return workspace.simulated(shape, records, FILES[file_format], f"--format={file_format}",
                               *options)


def when_small(workspace: Workspace) -> Iterator[Figure]:
    records = round(SMALL_RECORDS / workspace.scale)  # small at any scale
    for file_format in FILES:
        with simulated(workspace, "ring", records, file_format, "--ranks=4",
                       "--counters=2") as trace:
            for command, cost in measure(workspace, trace).items():
                yield Figure(file_format, command, 1000 * cost.seconds,
                             1000 * MOST_SECONDS_WHEN_SMALL, " ms")


def growth(case: str, before: Costs, after: Costs) -> Iterator[Figure]:
    for command, small in before.items():
        large = after[command]
        yield Figure(f"{case}, time", command, large.seconds / small.seconds, MOST_GROWTH, "x",
                     f"{small.seconds:.3f} to {large.seconds:.3f} s")
        yield Figure(f"{case}, memory", command, large.megabytes / small.megabytes, MOST_GROWTH,
                     "x", f"{small.megabytes:,.0f} to {large.megabytes:,.0f} MB")


def when_growing(workspace: Workspace) -> Iterator[Figure]:
    def with_records(records: int, file_format: str) -> Costs:
        with simulated(workspace, "ring", records, file_format) as trace:
            return measure(workspace, trace)

    def with_ranks(ranks: int, file_format: str) -> Costs:
        with simulated(workspace, "many", ranks * RECORDS_PER_RANK, file_format,
                       f"--ranks={workspace.scaled(ranks)}") as trace:
            return measure(workspace, trace)

    for file_format in FILES:
        yield from growth(f"{file_format}, records", with_records(RECORDS // 10, file_format),
                          with_records(RECORDS, file_format))
        yield from growth(f"{file_format}, containers", with_ranks(RANKS // 10, file_format),
                          with_ranks(RANKS, file_format))


def against_opening(case: str, costs: Costs) -> Iterator[Figure]:
    for command, cost in costs.items():
        opening = costs[OPENING].seconds * (2 if command.endswith("compare") else 1)
        if command != OPENING:
            yield Figure(case, command, cost.seconds / opening, MOST_OPENINGS, "x",
                         f"{cost.seconds:.3f} s, opening {opening:.3f} s")


def when_shaped(workspace: Workspace) -> Iterator[Figure]:
    workspace = replace(workspace, runs=1)  # there are over a thousand cases
    for shape in list_help_section(workspace.program("tests/generator/loomview-generate"),
                                   "Shapes"):
        for file_format in FILES:
            has_most_names = (shape, file_format) == ("names", "paje")
            records = RECORDS_FOR_A_MILLION_NAMES if has_most_names else SHAPE_RECORDS
            with simulated(workspace, shape, records, file_format) as trace:
                yield from against_opening(f"{shape}, {file_format}",
                                           measure(workspace, trace, with_views=True))
    with simulated(workspace, "ring", SHAPE_RECORDS) as trace:
        for compressor, suffix in COMPRESSORS.items():
            packed = trace.with_name(trace.name + suffix)
            with packed.open("wb") as file:
                subprocess.run([compressor, "-1", "-c", trace], stdout=file, check=True)
            yield from against_opening(f"ring, {compressor}", measure(workspace, packed))


def print_worst_first(title: str, figures: Iterator[Figure], is_target: bool = True) -> None:
    ranked = sorted(figures, key=lambda figure: figure.value / figure.limit, reverse=True)
    worst = ranked[0]
    n_over = sum(figure.value > figure.limit for figure in ranked)
    print(f"\n{title}: {n_over} of {len(ranked)} are over {worst.limit:g}{worst.unit}")
    if is_target:
        judge(f"{title}; the worst is {worst.command}, {worst.case}",
              f"{worst.limit:g}{worst.unit}", f"{worst.value:.1f}{worst.unit}", n_over == 0)
    for figure in ranked[:n_over + ROWS_WITHIN_TARGET]:
        verdict = "OVER" if figure.value > figure.limit else ""
        print(f"  {figure.command:<20}{figure.case:<30}{figure.value:>7.1f}{figure.unit:<5}"
              f"{verdict:<6}{figure.detail}".rstrip())


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}")
    print_worst_first("A trace of 10 kB", when_small(workspace))
    print_worst_first("Ten times the records or the containers", when_growing(workspace))
    print_worst_first(f"As a multiple of the time to open ({OPENING})", when_shaped(workspace),
                      is_target=False)
