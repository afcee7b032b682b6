"""Work that lasts shows its progress and can be cancelled; a disk that fills only stops it."""
import contextlib
import os
import re
import resource
import shlex
from pathlib import Path

import pytest

from sanitized import caps_memory
from test_access import has_state
from test_analyses import open_page
from test_derived import add_change
from traces import three_phases

CAP = 400 << 20
NO_LIMIT = resource.RLIM_INFINITY
NO_ROOM = "There is no room for .* of working data.*"


@pytest.fixture(scope="module")
def skewed(tmp_path_factory):
    """Too large for its findings to be looked for unasked, under the cap."""
    header = [line for line in three_phases().splitlines() if line[0] in "%012"]
    header += ["4 0 n0 N 0 node-0", "4 0 r0 R n0 rank-0", "4 0 r1 R n0 rank-1", ""]
    path = tmp_path_factory.mktemp("long") / "skewed.paje"
    path.write_text("\n".join(header) + "".join(
        f"6 {t + 1} S r1 MPI_Recv\n8 {t + 3} L 0 m r1 k\n6 {t + 3} S r1 compute\n"
        f"6 {t + 5} S r0 MPI_Send\n7 {t + 5} L 0 m r0 k\n6 {t + 6} S r0 compute\n"
        for t in range(0, 7_000_000, 10)))
    return path


@pytest.fixture
def capped(launch, skewed, tmp_path, monkeypatch):
    command = ["prlimit", f"--data={CAP}", "--stack=1048576", os.environ["LOOMVIEW_GUI"]]
    script = tmp_path / "capped"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("LOOMVIEW_GUI", str(script))
    app = launch(skewed, LOOMVIEW_THREADS="2")
    app.find("label", "Recorded times")
    return app


@contextlib.contextmanager
def without_room(app):
    """No file can grow, and little private memory is left."""
    pid = app.process.pid
    used = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) << 10
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1 << 20, NO_LIMIT))
    resource.prlimit(pid, resource.RLIMIT_DATA, (min(used + (40 << 20), CAP), CAP))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (NO_LIMIT, NO_LIMIT))
    resource.prlimit(pid, resource.RLIMIT_DATA, (CAP, CAP))


@caps_memory
def test_a_full_disk_stops_a_correction_which_can_be_tried_again(capped):
    with without_room(capped):
        capped.click("check box", "Corrected Times")
        capped.find("alert", NO_ROOM)
        capped.find("label", "Recorded times")
    capped.click("check box", "Corrected Times")
    capped.find("label", "Corrected times")


@caps_memory
def test_a_full_disk_stops_a_prediction(capped):
    open_page(capped, "What If")
    add_change(capped)
    opener = capped.find("push button", "Open the Predicted Run")
    capped.until(lambda: has_state(opener, "SENSITIVE"), "a prediction")
    with without_room(capped):
        capped.click("push button", "Open the Predicted Run")
        capped.find("alert", NO_ROOM)
    capped.click("push button", "Open the Predicted Run")
    capped.find("label", "Predicted times")
    capped.click("push button", "Dismiss")
    capped.wait_gone("alert")


@caps_memory
def test_a_full_disk_stops_an_analysis_which_can_be_tried_again(capped):
    capped.click("check box", "Corrected Times")
    capped.find("label", "Corrected times")
    with without_room(capped):
        capped.click("toggle button", "Waits")
        capped.find("label", NO_ROOM)
    capped.click("push button", "Start")
    capped.find("table cell", "Late sender")
