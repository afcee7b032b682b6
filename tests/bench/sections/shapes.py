"""Opening Pajé traces of other shapes, against pj_dump"""
from report import print_heading
from sections.paje import compare_opening
from workspace import Workspace

SHAPES = ["many", "few", "deep", "bursts", "alltoall", "counters", "names", "holdout"]
RECORDS = 5_000_000


def run(workspace: Workspace) -> None:
    print_heading(__doc__, "pj_dump -q")
    for shape in SHAPES:
        with workspace.simulated(shape, RECORDS) as trace:
            compare_opening(workspace, shape, trace)
