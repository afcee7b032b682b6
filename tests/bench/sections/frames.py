"""Frames while panning and zooming; the target is 16 ms at the 95th percentile"""
import subprocess

from report import describe
from workspace import Workspace

RECORDS = 100_000_000


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}")
    program = workspace.program("tests/render/bench-frames")
    for shape in ["ring", "many"]:
        with workspace.simulated(shape, RECORDS) as trace, workspace.fresh_home() as environment:
            print(describe(shape, trace))
            subprocess.run([program, trace], env=environment, check=True)
