"""Takes the manual's pictures by doing what docs/guide.md says. Arguments: BUILD IMAGES."""
import contextlib
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from desktop import HEIGHT, WIDTH, Desktop, xdotool

STILL_SECONDS = 0.7


class Studio:
    def __init__(self, desktop, build, images):
        self.desktop, self.build, self.images = desktop, build, images

    @contextlib.contextmanager
    def window(self, *arguments):
        from driver import Loomview  # AT-SPI connects on import, which needs the desktop

        app = Loomview(self.desktop, self.desktop.folder, arguments, {})
        try:
            app.connect()
            xdotool("getwindowfocus", "windowmove", 0, 0, "windowsize", WIDTH, HEIGHT)
            self.rest(app)
            yield app
        finally:
            app.quit()

    def generate(self, name, *options):
        subprocess.run([self.build / "tests/generator/loomview-generate", *options, "-o", name],
                       cwd=self.desktop.folder, check=True)
        return name

    def rest(self, app):
        """Returns the screen's pixels, once they have stopped changing."""
        xdotool("mousemove", WIDTH // 2, 2)
        app.range()
        before, pixels = None, self.desktop.pixels(0, 0, WIDTH, HEIGHT)
        while pixels != before:
            time.sleep(STILL_SECONDS)
            before, pixels = pixels, self.desktop.pixels(0, 0, WIDTH, HEIGHT)
        return pixels

    def take(self, app, name):
        pixels = struct.pack(f"<{WIDTH * HEIGHT}I", *self.rest(app))
        image = Image.frombytes("RGB", (WIDTH, HEIGHT), pixels, "raw", "BGRX")
        image.quantize(dither=Image.Dither.NONE).save(self.images / f"{name}.png", optimize=True)


def drag(app, start, end):
    xdotool("mousemove", *app.point(*start), "mousedown", 1, "mousemove", *app.point(0.5, 0.5),
            "mousemove", *app.point(*end), "mouseup", 1)


def study_the_sample(studio):
    with studio.window("--sample") as app:
        studio.take(app, "sample")
        app.click("toggle button", "Profile")
        studio.take(app, "profile")
    with studio.window("--sample") as app:
        app.click("radio button", "Findings")
        app.click("list item", ".* on rank-6 causes .*")
        studio.take(app, "finding")
    with studio.window("--sample") as app:
        app.click("toggle button", "Messages")
        app.choose_from_menu("Sort Rows", "By Useful Work")
        studio.take(app, "slow-rank")
    with studio.window("--sample") as app:
        drag(app, (0.14, 0.5), (0.45, 0.5))
        app.key("ctrl+f")
        xdotool("type", "MPI_Recv")
        studio.rest(app)
        app.click("push button", "Longest")
        app.click("push button", "Close Find")
        studio.rest(app)
        app.key("bracketleft")
        app.click("radio button", "Details")
        studio.take(app, "message")
    with studio.window("--sample") as app:
        app.key("l")
        studio.take(app, "folded")
    with studio.window("--sample") as app:
        drag(app, (0.14, 0.5), (0.45, 0.5))
        studio.rest(app)
        xdotool("keydown", "shift")
        drag(app, (0.294, 0.43), (0.454, 0.44))
        xdotool("keyup", "shift")
        studio.take(app, "measure")


def find_table(widget, name):
    """GTK does not call a widget showing once it has been scrolled into sight."""
    if (widget.getRoleName(), widget.name) == ("table", name):
        return widget
    found = (find_table(child, name) for child in widget if child is not None)
    return next((table for table in found if table is not None), None)


def study_stacks_and_counters(studio):
    trace = studio.generate("ring.prv", "--format=paraver", "--ranks=8", "--records=3000",
                            "--counters=2", "--slow-rank=5")
    with studio.window(trace) as app:
        app.key("shift+c", "w", "w")
        studio.take(app, "flames")
    with studio.window(trace) as app:
        app.click("radio button", "Display")
        studio.rest(app)
        pane = app.find("check box", "Containers without records")
        while pane.getRoleName() != "scroll pane":
            pane = pane.parent
        list(pane)[-1].queryValue().currentValue = 300  # its vertical scroll bar
        studio.rest(app)
        heat = find_table(pane, "Counters").queryTable().getAccessibleAt(1, 2)
        x, y, width, height = heat.queryComponent().getExtents(0)
        xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)
        studio.take(app, "counters")


def main():
    build, images = map(Path, sys.argv[1:])
    os.environ.update(LOOMVIEW_GUI=str(build / "src/ui/loomview"),
                      LOOMVIEW_FAULTY_READER_FOLDER="")
    with tempfile.TemporaryDirectory(prefix="loomview-", ignore_cleanup_errors=True) as folder, \
            contextlib.closing(Desktop(Path(folder))) as desktop:
        studio = Studio(desktop, build, images)
        study_the_sample(studio)
        study_stacks_and_counters(studio)


if __name__ == "__main__":
    main()
