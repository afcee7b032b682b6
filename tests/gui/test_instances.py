"""A second start while Loomview runs."""
import os
import subprocess

from desktop import PATIENCE, home_environment, wait_for, xdotool


def hand_over(folder, *arguments):
    """Returns as soon as the running window has the traces."""
    result = subprocess.run([os.environ["LOOMVIEW_GUI"], *arguments], cwd=folder, text=True,
                            capture_output=True, timeout=PATIENCE)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_second_start_adds_tabs(app, write):
    write("deep/b.paje")
    hand_over(write("deep/c.paje").parent, "b.paje", "../deep/c.paje")
    app.find("frame", "b.paje")
    app.wait_range(0, 10)
    assert [tab.name for tab in app.showing("page tab", ".+")] == [
        "phases.paje", "b.paje", "c.paje"]
    assert len(app.showing("frame")) == 1


def test_event_types_hold_for_their_own_command_line(app, write):
    write("run.pcf", "EVENT_TYPE\n0 1000 Phase\nVALUES\n1 setup\n")
    trace = write("run.prv", "#Paraver (01/01/2020 at 00:00):100_ns:0:1:1(1:0)\n"
                             "2:0:1:1:1:0:1000:1\n2:0:1:1:1:100:1000:0\n")
    hand_over(trace.parent, "--event-type", "1000=level", "run.prv")
    app.find("frame", "run.prv")
    app.range()
    assert not app.showing("table cell", "setup")
    hand_over(trace.parent, "run.prv")
    app.find("table cell", "setup")


def test_new_window_leaves_the_running_one_alone(app, launch, write):
    launch("--new-window", write("other.paje")).find("frame", "other.paje")
    assert [frame.name for frame in app.showing("frame")] == ["phases.paje"]


def test_it_starts_without_a_session_bus(desktop, home, write):
    environment = {**os.environ, **home_environment(home), "NO_AT_BRIDGE": "1",
                   "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/no-bus"}
    with subprocess.Popen([os.environ["LOOMVIEW_GUI"], write("alone.paje")],
                          env=environment) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^alone.paje$")
            xdotool("windowfocus", "--sync", window.split()[0], "key", "ctrl+q")
            wait_for(lambda: process.poll() is not None, "the end")
        finally:
            process.kill()
    assert process.returncode == 0
