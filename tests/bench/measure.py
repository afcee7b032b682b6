"""Times whole processes."""
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from workspace import BenchError, Workspace

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run_once(workspace: Workspace, command: Command) -> Cost:
    # A direct child's peak resident size would start from Python's own, so time(1) takes it.
    with workspace.fresh_home() as environment:
        start = time.perf_counter()
        result = subprocess.run(["/usr/bin/time", "-f", "%M", *command], env=environment,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
    *complaints, kibibytes = result.stderr.splitlines()
    if result.returncode != 0:
        raise BenchError("\n".join([f"{command[0]} failed:", *complaints[-5:]]))
    return Cost(seconds, int(kibibytes) * 1024 / 1e6)


def take_turns(workspace: Workspace, measure: Callable[[Workspace, Command], Cost],
               *commands: Command) -> list[Cost]:
    """Returns each command's medians. They alternate, so that a busy spell affects them alike."""
    rounds = [[measure(workspace, command) for command in commands] for _ in range(workspace.runs)]
    return [Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))
            for costs in zip(*rounds)]
