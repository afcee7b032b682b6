"""Measures Loomview beside its peers. Each file in sections/ is a section with a run()."""
import argparse
import importlib
import os
import subprocess
import sys
from pathlib import Path

from report import Summary
from workspace import SOURCES, BenchError, Workspace

SECTIONS = {path.stem: importlib.import_module(f"sections.{path.stem}")
            for path in sorted(SOURCES.glob("sections/*.py"))}
ONLY_BY_NAME = ["billion"]


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description="Measures Loomview beside its peers.",
        epilog="sections:\n" + "\n".join(f"  {name:<10}{section.__doc__}"
                                         for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION",
                        help=f"default: all but {', '.join(ONLY_BY_NAME)}")
    parser.add_argument("--build", type=Path, required=True, help="meson's build folder")
    parser.add_argument("--scratch", type=Path, default=cache / "loomview-bench",
                        help="where traces are made (%(default)s)")
    parser.add_argument("--keep", action="store_true", help="keep generated traces for next time")
    parser.add_argument("--runs", type=int, default=3, help="runs in each median (%(default)s)")
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies every trace's size; the targets are set for 1")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if arguments.runs < 1 or arguments.scale <= 0:
        parser.error("--runs and --scale must be positive")
    return arguments


def describe_machine() -> str:
    names = [line.partition(":")[2].strip()
             for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line]
    return f"{names[0] if names else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def main() -> int:
    """Fails when a figure cannot be measured. A missed target is printed, and is no failure."""
    arguments = parse_arguments()
    sys.stdout = summary = Summary(sys.stdout.detach())
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    workspace = Workspace(arguments.build.resolve(), arguments.scratch.resolve(), arguments.scale,
                          arguments.runs, arguments.keep)
    print(f"{describe_machine()}; medians of {workspace.runs}; scale {workspace.scale:g}")
    status = 0
    for name in arguments.sections or [name for name in SECTIONS if name not in ONLY_BY_NAME]:
        summary.section = name
        try:
            SECTIONS[name].run(workspace)
        except (BenchError, OSError, subprocess.CalledProcessError) as error:
            print(f"{name}: not measured: {error}", file=sys.stderr)
            summary.add("the rest of this section", "", "", "not measured")
            status = 1
    summary.print_table()
    return status


if __name__ == "__main__":
    sys.exit(main())
