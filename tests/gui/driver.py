"""One run of the window, seen through AT-SPI as a screen reader sees it."""
import contextlib
import itertools
import os
import re
import subprocess
from pathlib import Path

import pyatspi
from gi.repository import GLib

from desktop import home_environment, wait_for, xdotool

UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def showing_below(widget):
    """Leaves out the many widgets inside a file chooser, and the far end of a long list."""
    for child in itertools.islice(widget, 300):
        if child is not None and child.getState().contains(pyatspi.STATE_SHOWING):
            yield child
            if child.getRoleName() != "file chooser":
                yield from showing_below(child)


def extents(widget):
    return tuple(widget.queryComponent().getExtents(pyatspi.DESKTOP_COORDS))


class Loomview:
    def __init__(self, desktop, home, arguments, environment):
        self.desktop = desktop
        self.log = home / "stderr"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [os.environ["LOOMVIEW_GUI"], *arguments], stderr=log, cwd=home,
                env={**os.environ, **home_environment(home), "G_DEBUG": "fatal-warnings",
                     "LOOMVIEW_READER_PATH": os.environ["LOOMVIEW_FAULTY_READER_FOLDER"],
                     **environment})
        self.was_killed = False

    def connect(self):
        self.root = self.until(lambda: next(
            (app for app in pyatspi.Registry.getDesktop(0)
             if app is not None and app.get_process_id() == self.process.pid), None), "the start")
        self.focus(self.find("frame").name)

    def quit(self):
        """Leaves as a user would. Anything on standard error fails the test."""
        try:
            if self.process.poll() is None:
                self.focus(self.find("frame").name)
                self.key("ctrl+q")
                wait_for(self.has_left, "the end")
        finally:
            self.process.kill()
            assert self.log.read_text() == ""
        assert self.was_killed or self.process.wait() == 0

    def has_left(self):
        """Declines to save bookmarks on the way."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(0.5)
            return True
        with contextlib.suppress(GLib.Error):
            for button in self.showing("push button", "Close without Saving"):
                button.queryAction().doAction(0)
        return False

    def kill(self):
        self.was_killed = True
        self.process.kill()
        self.process.wait()

    def until(self, condition, what):
        def attempt():
            assert self.process.poll() is None, f"the window ended: {self.log.read_text()}"
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                return condition()
            except GLib.Error:  # a widget went away while it was being asked
                return None
        return wait_for(attempt, what)

    def showing(self, role, name=".*"):
        return [widget for widget in showing_below(self.root)
                if widget.getRoleName() == role and re.fullmatch(name, widget.name)]

    def find(self, role, name=".*"):
        return self.until(lambda: self.showing(role, name), f"the {role} {name}")[0]

    def wait_gone(self, role, name=".*"):
        self.until(lambda: not self.showing(role, name), f"the {role} {name} to go")

    def click(self, role, name):
        widget = self.find(role, name)
        self.until(lambda: extents(widget)[2] > 1, f"{name} to get its place")
        x, y, width, height = extents(widget)
        xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)

    def choose_from_menu(self, *names):
        self.click("toggle button", "Main Menu")
        self.choose_from_open_menu(*names)

    def choose_from_open_menu(self, *names):
        """Presses the items through AT-SPI, since they slide into place."""
        for name in names:
            self.until(lambda: [widget for widget in showing_below(self.root)
                                if widget.name == name and self.is_in_menu(widget)],
                       name)[0].queryAction().doAction(0)

    @staticmethod
    def is_in_menu(widget):
        return pyatspi.findAncestor(widget, lambda above: above.getRoleName() == "popup menu" or
                                    above.getState().contains(pyatspi.STATE_MODAL))

    def focus(self, title):
        window = xdotool("search", "--sync", "--all", "--onlyvisible", "--pid", self.process.pid,
                         "--name", f"^{re.escape(title)}$").split()[0]
        xdotool("windowraise", window, "windowfocus", "--sync", window)

    def files_in_chooser(self):
        return {cell.name for cell in pyatspi.findAllDescendants(
            self.find("file chooser"), lambda widget: widget.getRoleName() == "table cell")}

    def type_in_chooser(self, title, path):
        """Confirms `path`, or what the dialog suggests if that is None."""
        chooser = self.find("file chooser", re.escape(title))
        self.focus(title)
        if path is not None:
            self.key("ctrl+l", "ctrl+a")
            xdotool("type", path)

        def is_confirmed():  # GTK ignores Return while it is still looking at the name
            if not self.showing("file chooser"):
                return True
            if chooser.getState().contains(pyatspi.STATE_ACTIVE):
                self.key("Return")
            return False

        self.until(is_confirmed, "the dialog to close")

    def key(self, *keys):
        xdotool("key", *keys)

    def loaders(self):
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    # The timeline

    def timeline(self):
        return self.find("drawing area", "Timeline")

    def point(self, across, down):
        """A place on the screen, from shares of the timeline's size."""
        x, y, width, height = extents(self.timeline())
        return x + int(across * width), y + int(down * height)

    def range(self):
        """The visible range in seconds, once its exact picture is on the screen."""
        text = self.until(lambda: self.showing("drawing area", "Timeline")[0].description
                          if self.showing("drawing area", "Timeline") else None, "a picture")
        return tuple(float(number) * UNITS[unit]
                     for number, unit in re.findall(r"(-?[\d.]+)\s(\w+)", text)[:2])

    def wait_range(self, start, end, within=0.03):
        self.until(lambda: max(abs(a - b) for a, b in zip(self.range(), (start, end))) <= within,
                   f"the range {start} to {end}")

    def pixels(self):
        return self.desktop.pixels(*extents(self.timeline()))

    def tooltip_pixels(self):
        """AT-SPI does not list tooltips, but each is an X window that bears the program's name."""
        found = subprocess.run(
            ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(self.process.pid),
             "--name", "^Loomview$", "getwindowgeometry", "--shell"],
            capture_output=True, text=True).stdout
        place = [int(number) for number in re.findall(r"(?m)^(?:X|Y|WIDTH|HEIGHT)=(\d+)", found)]
        return self.desktop.pixels(*place) if len(place) == 4 else []

    def area_of(self, color):
        """The left, top, right and bottom of all that has this colour, on the screen."""
        x, y, width, _ = extents(self.timeline())
        places = [place for place, pixel in enumerate(self.pixels()) if pixel == color]
        columns = {place % width for place in places}
        return x + min(columns), y + places[0] // width, x + max(columns), y + places[-1] // width
