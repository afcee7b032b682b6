"""Picking, the Details page and stepping, against what the command line dumps."""
import collections
import os
import re
import subprocess
import sys

import pytest

from desktop import xdotool
from traces import BLUE, three_phases

FILES = {"paje": "run.paje", "otf2": "ring/traces.otf2", "paraver": "run.prv"}
UNITS = {"s": 1e9, "ms": 1e6, "µs": 1e3, "ns": 1}

Call = collections.namedtuple("Call", "name rank start end")


class Run:
    """Four ranks in a ring, with times in nanoseconds."""

    def __init__(self, folder, name):
        self.path = folder / FILES[name]
        subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=300",
                        "--slow-rank=2", "--format", name, "-o", self.path], check=True)
        dump = subprocess.check_output([os.environ["LOOMVIEW_CLI"], "dump", self.path], text=True)
        rows = [line.split(", ") for line in dump.splitlines()]
        self.calls = [Call(row[7], row[1], *self.times(row)) for row in rows if row[0] == "State"]
        self.links = [(row[7], row[8], *self.times(row)) for row in rows if row[0] == "Link"]

    @staticmethod
    def times(row):
        return round(float(row[3]) * 1e9), round(float(row[4]) * 1e9)

    def sender_of(self, receive):
        (rank, sent), = [(sender, sent) for sender, receiver, sent, arrived in self.links
                         if receiver == receive.rank and receive.start < arrived <= receive.end]
        call, = [call for call in self.calls if call.name == "MPI_Send" and call.rank == rank
                 and call.start <= sent < call.end]
        return call


@pytest.fixture(params=FILES)
def run(request, home):
    return Run(home, request.param)


def announcement(app):
    return app.timeline().description.partition("). ")[2]


def announced_call(app):
    found = re.match(r"(.*), Container \S*?([^/]+), Start (\S+) (\w+), End (\S+) (\w+),",
                     announcement(app))
    return found and Call(found[1], found[2], round(float(found[3]) * UNITS[found[4]]),
                          round(float(found[5]) * UNITS[found[6]]))


def wait_call(app, call):
    app.until(lambda: announced_call(app) == call, f"{call} to be picked")


def value(app, label):
    return app.until(lambda: [widget for widget in app.showing("label")
                              if widget.description == label], f"the line {label}")[0]


def follow_link(app, label):
    from driver import extents
    widget = value(app, label)
    app.until(lambda: extents(widget)[2] > 1, "the link to get its place")
    x, y, _, _ = extents(widget)
    xdotool("mousemove", x + 12, y + 8, "sleep", 0.1, "mousemove", x + 10, y + 8, "click", 1)


def click_a_receive(app):
    for percent in range(20, 100, 3):
        xdotool("mousemove", *app.point(percent / 100, 0.11), "click", 1)
        if app.until(lambda: announcement(app), "a pick").startswith("MPI_Recv"):
            return announced_call(app)
        app.key("Escape")
        app.until(lambda: not announcement(app), "the pick to go")
    pytest.fail("no click met a receive")


def test_a_receive_leads_to_its_sender_and_back(launch, run):
    app = launch(run.path)
    app.range()
    receive = click_a_receive(app)
    assert receive in run.calls
    send = run.sender_of(receive)
    app.find("label", "exchange_halo")
    assert value(app, "From").name == send.rank
    follow_link(app, "From")
    wait_call(app, send)
    app.key("bracketright")
    wait_call(app, receive)
    value(app, "From")
    follow_link(app, "Message")
    assert value(app, "Bandwidth").name.endswith("B/s")
    app.key("bracketleft")
    wait_call(app, send)


def test_the_longest_mpi_call_leads_to_its_sender(launch, run):
    app = launch(run.path)
    app.range()
    app.key("ctrl+f")
    app.find("push button", "Longest")
    xdotool("type", "MPI_")
    app.find("label", r"\d+ (calls|matches).*")
    app.click("push button", "Longest")
    longest = max((call for call in run.calls if call.name.startswith("MPI_")),
                  key=lambda call: call.end - call.start)
    wait_call(app, longest)
    app.key("Escape")
    app.wait_gone("push button", "Longest")
    app.key("bracketleft")
    wait_call(app, run.sender_of(longest))


def test_keys_alone_reach_every_row_and_state(app):
    app.key("period")
    wait_call(app, Call("wait", "rank-2", 4e9, 8e9))
    app.key("comma", "alt+Up", "alt+Up", "alt+Up")
    wait_call(app, Call("compute", "rank-0", 0, 4e9))
    app.key("period", "period", "period", "alt+Down")
    wait_call(app, Call("output", "rank-1", 8e9, 10e9))
    app.key("Escape")
    assert value(app, "Format").name == "paje"
    assert value(app, "States").name == "12"
    assert not announcement(app)


def test_a_drag_picks_nothing_and_a_pick_is_outlined(app):
    left, top, right, _ = app.area_of(BLUE)
    plain = app.pixels()
    xdotool("mousemove", left + 30, top + 8, "click", 1, "mousemove", 1279, 0)
    wait_call(app, Call("wait", "rank-0", 4e9, 8e9))
    app.until(lambda: app.pixels().count(BLUE) < plain.count(BLUE) - (right - left), "the outline")
    app.key("Escape")
    xdotool("mousemove", left, top + 8, "mousedown", 1, "mousemove", right, top + 8, "mouseup", 1)
    app.wait_range(4, 8)
    assert not announcement(app)


def test_copy_takes_markup_as_text(launch, write):
    app = launch(write("names.paje", three_phases(first_state="<b>a&b</b>")))
    app.range()
    app.key("period", "comma")
    app.find("label", "<b>a&b</b>")
    app.click("push button", "Copy Details")
    assert app.until(lambda: subprocess.run(
        [sys.executable, "-c", "import gi; gi.require_version('Gtk', '3.0');"
         "from gi.repository import Gdk, Gtk;"
         "print(Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text() or '', end='')"],
        capture_output=True, text=True).stdout, "the clipboard").startswith(
        "<b>a&b</b>\nContainer: node-1/rank-2\nStart: 0 s\nEnd: 4 s\n")


def test_the_source_folder_is_asked_for_once(launch, write):
    text = re.sub(r"(?m)^(6 .*)$", r"\1 /build/lib/solver.c 2", three_phases()).replace(
        "% Value string\n%EndEventDef", "% Value string\n% File string\n% Line int\n%EndEventDef")
    source = write("code/lib/solver.c", "int a;\nsolve();\n")
    app = launch(write("placed.paje", text))
    app.range()
    app.key("period")
    assert value(app, "Source").name == "/build/lib/solver.c:2"
    for is_first in (True, False):
        follow_link(app, "Source")
        if is_first:
            app.type_in_chooser("Choose Source Folder", source.parents[1])
        shown = app.find("text", "Source").queryText()
        app.until(lambda: shown.getText(shown.caretOffset, -1).split() == ["2", "solve();"],
                  "the cursor on the line")
        app.focus("solver.c:2")
        app.key("Escape")
        app.wait_gone("text", "Source")
        app.focus("placed.paje")
