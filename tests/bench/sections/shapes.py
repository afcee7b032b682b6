"""Opening Pajé traces of other shapes, against pj_dump"""
from measure import run_once, take_turns
from report import print_figure, print_heading
from sections.paje import compare_opening
from workspace import Workspace

SHAPES = ["many", "few", "deep", "bursts", "alltoall", "counters", "names", "holdout"]
RECORDS = 5_000_000
FEW_RANKS = 10_000
RECORDS_PER_RANK = 40
GROWTH = 10
MOST_GROWTH = 12


def compare_growth(workspace: Workspace, file_name: str, file_format: str) -> None:
    few_ranks = max(2, workspace.scaled(FEW_RANKS))
    records = FEW_RANKS * RECORDS_PER_RANK
    cli = workspace.program("src/cli/loomview-cli")
    with (workspace.simulated("ring", records, file_name, f"--format={file_format}",
                              f"--ranks={few_ranks}") as small,
          workspace.simulated("ring", GROWTH * records, file_name, f"--format={file_format}",
                              f"--ranks={GROWTH * few_ranks}") as large):
        few, many = take_turns(workspace, run_once, [cli, "profile", small],
                               [cli, "profile", large])
    print_figure(f"{file_format}, {GROWTH * few_ranks:,} ranks", "s", many.seconds,
                 MOST_GROWTH * few.seconds, 1)
    print_figure("  peak memory", "MB", many.megabytes, MOST_GROWTH * few.megabytes, 1)


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "pj_dump -q")
    for shape in SHAPES:
        with workspace.simulated(shape, RECORDS) as trace:
            compare_opening(workspace, shape, trace)
    print_heading("Opening ten times the containers", f"{MOST_GROWTH}x fewer's")
    compare_growth(workspace, "trace.paje", "paje")
    compare_growth(workspace, "trace.prv", "paraver")
