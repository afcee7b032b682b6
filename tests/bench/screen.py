"""Times a viewer from its launch until its timeline is on a virtual screen.

The viewer runs until it is idle and the screen is still. That last picture must be colourful, which
a progress screen is not. The timeline was drawn when the screen came to look like it for good.
"""
import mmap
import os
import signal
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Cost
from workspace import BenchError, Workspace

WIDTH, HEIGHT, PIXEL_BYTES = 1920, 1080, 4
PROBED_LINES = range(7, HEIGHT, 23)
POLL_SECONDS = 0.005
STILL_SECONDS = 2
LOOK_SECONDS = 1
IDLE_CPU_SECONDS = 0.2  # in STILL_SECONDS
TIMEOUT_SECONDS = 600
MIN_CHROMA = 48
# Shares of the probed pixels that the viewer's windows cover.
MIN_COLORFUL = 0.05
MAX_DIFFERENT = 0.01


@dataclass(frozen=True)
class Screen:
    display: str
    framebuffer: mmap.mmap

    def probe(self) -> bytes:
        # The file is in X Window Dump format, which ends with the pixels.
        line_bytes = WIDTH * PIXEL_BYTES
        first = len(self.framebuffer) - HEIGHT * line_bytes
        return b"".join(self.framebuffer[first + y * line_bytes:first + (y + 1) * line_bytes]
                        for y in PROBED_LINES)


Watcher = Callable[[Screen, subprocess.Popen[bytes]], list[tuple[float, bytes]]]


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-fbdir", folder, "-screen", "0", f"{WIDTH}x{HEIGHT}x24",
             "-nolisten", "tcp", "-nocursor", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            if not number:
                raise BenchError("Xvfb did not start")
            with open(Path(folder) / "Xvfb_screen0", "rb") as file:
                yield Screen(f":{number}", mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        finally:
            server.terminate()


def group_cpu_seconds(group: int) -> float:
    """Covers the viewer's children too, as it may load the trace in one."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if int(fields[2]) == group:
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def watch(screen: Screen, viewer: subprocess.Popen[bytes]) -> list[tuple[float, bytes]]:
    """Returns each picture with the time it appeared, up to the viewer's last."""
    pictures = [(time.perf_counter(), screen.probe())]
    checked, cpu_seconds = pictures[0][0], 0.0
    while viewer.poll() is None and checked - pictures[0][0] < TIMEOUT_SECONDS:
        time.sleep(POLL_SECONDS)
        picture, now = screen.probe(), time.perf_counter()
        if picture != pictures[-1][1]:
            pictures.append((now, picture))
        if now - checked >= STILL_SECONDS:
            previous, cpu_seconds = cpu_seconds, group_cpu_seconds(viewer.pid)
            if pictures[-1][0] <= checked and cpu_seconds - previous < IDLE_CPU_SECONDS:
                return pictures
            checked = now
    raise BenchError(f"{viewer.args[0]} ended early or never came to rest")


def split_pixels(picture: bytes) -> list[tuple[int, int, int]]:
    return list(struct.iter_unpack("BBBx", picture))


def find_time_drawn(pictures: list[tuple[float, bytes]]) -> float:
    blank, final = split_pixels(pictures[0][1]), split_pixels(pictures[-1][1])
    covered = sum(a != b for a, b in zip(blank, final))
    if sum(max(pixel) - min(pixel) >= MIN_CHROMA for pixel in final) <= MIN_COLORFUL * covered:
        raise BenchError("the viewer came to rest without showing a timeline")
    drawn = pictures[-1][0]
    for appeared, picture in reversed(pictures):
        if sum(a != b for a, b in zip(split_pixels(picture), final)) > MAX_DIFFERENT * covered:
            break
        drawn = appeared
    return drawn


def watch_until_drawn(screen: Screen, viewer: subprocess.Popen[bytes]) -> list[tuple[float, bytes]]:
    """As `watch`, for a viewer that may rest on the disk before its timeline, or work after it."""
    pictures = [(time.perf_counter(), screen.probe())]
    checked = pictures[0][0]
    while viewer.poll() is None and checked - pictures[0][0] < TIMEOUT_SECONDS:
        time.sleep(POLL_SECONDS)
        picture, now = screen.probe(), time.perf_counter()
        if picture != pictures[-1][1]:
            pictures.append((now, picture))
        if now - max(checked, pictures[-1][0]) >= LOOK_SECONDS:
            with suppress(BenchError):
                find_time_drawn([pictures[0], pictures[-1]])
                return pictures
            checked = now
    raise BenchError(f"{viewer.args[0]} ended early or never showed a timeline")


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def launch_once(workspace: Workspace, command: Command, watcher: Watcher = watch) -> Cost:
    with virtual_screen() as screen, workspace.fresh_home() as environment:
        # Without the user's session, the viewer cannot hand the trace to a running instance.
        environment |= {"DISPLAY": screen.display, "GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb",
                        "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment, process_group=0, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as viewer:
            try:
                pictures = watcher(screen, viewer)
                megabytes = peak_megabytes(viewer.pid)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(viewer.pid, signal.SIGKILL)
    return Cost(find_time_drawn(pictures) - start, megabytes)
