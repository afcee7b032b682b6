"""Caps and watches the memory that no file on a disk backs."""
import os
import resource
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

POLL_SECONDS = 0.02


@dataclass
class Peak:
    megabytes: float = 0


@contextmanager
def capped(n_bytes: int) -> Iterator[None]:
    """Every program that starts meanwhile runs as under `prlimit --data`."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (n_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def loomview_megabytes() -> float:
    """Of all our descendants that are Loomview's. Shared memory counts, though no cap holds it."""
    kibibytes = 0
    pids = [str(os.getpid())]
    for pid in pids:
        with suppress(OSError):
            pids += Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            lines = Path(f"/proc/{pid}/status").read_text().splitlines()
            if "loomview" in lines[0]:
                kibibytes += sum(int(line.split()[1]) for line in lines
                                 if line.startswith(("RssAnon:", "RssShmem:", "VmSwap:")))
    return kibibytes * 1024 / 1e6


@contextmanager
def sampled_peak() -> Iterator[Peak]:
    """The kernel keeps a peak only of all resident pages, which include the mapped index."""
    peak, has_ended = Peak(), threading.Event()

    def sample() -> None:
        while not has_ended.wait(POLL_SECONDS):
            peak.megabytes = max(peak.megabytes, loomview_megabytes())

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        has_ended.set()
        sampler.join()
