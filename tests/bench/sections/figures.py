"""Figures of 100 M records; the targets are 0.3 s beyond opening, and PDF and SVG under 2 MB"""
import subprocess

from report import describe, judge
from workspace import Workspace

RECORDS = 100_000_000


def run(workspace: Workspace) -> None:
    print(f"\n{__doc__}")
    program = workspace.program("tests/render/bench-figures")
    for shape in ["ring", "many"]:
        with workspace.simulated(shape, RECORDS) as trace, workspace.fresh_home() as environment:
            print(describe(shape, trace), flush=True)
            for line in subprocess.run([program, trace], env=environment, check=True,
                                       stdout=subprocess.PIPE, text=True).stdout.splitlines():
                print(line)
                preset, kind, *figures, outcome = line.split()
                target = "0.3 s" if kind == "png" else "0.3 s 2 MB"
                judge(f"  {preset} {kind}", target, " ".join(figures), outcome == "met")
