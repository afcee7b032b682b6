"""Names that look like markup, mnemonics or formulas, and a cut file, in the window."""
import os
import re
import subprocess
import sys

from desktop import xdotool
from test_analyses import PASTE, cell, open_page
from test_navigation import box
from traces import three_phases

NAME = "=a_b<i>&amp;%s"


def test_names_stay_text(launch, write):
    text = three_phases(first_state=NAME + "\u202e").replace("rank-0", NAME)
    app = launch(write(os.fsdecode(b"<b>_&\xe9.paje"), text.replace("R State", "R " + NAME)))
    shown = NAME + "\\u202e"
    app.find("table cell", re.escape(shown))
    app.wait_range(0, 10)
    xdotool("mousemove", *app.point(0.3, 0.2))
    app.until(app.tooltip_pixels, "the tooltip")
    open_page(app, "Profile")
    row = next(row for row in range(3) if cell(app, row, "State").name == shown)
    x, y, _, height = box(cell(app, row, "Calls"))
    xdotool("mousemove", x + 5, y + height // 2, "click", 1)
    app.find("label", "4 matches")
    app.key("ctrl+c")
    pasted = app.until(lambda: subprocess.check_output([sys.executable, "-c", PASTE], text=True),
                       "the rows")
    copied = dict(zip(*(line.split("\t") for line in pasted.splitlines())))
    assert (copied["Type"], copied["State"], copied["Calls"]) == ("'" + NAME, "'" + shown, "4")


def test_the_traces_of_a_folder_are_listed_as_text(launch, desktop, write):
    write("<i>_a.paje")
    app = launch()
    desktop.drop([write("\u202eb.paje").parent], 500, 300)
    app.find("list item", "<i>_a.paje")
    app.find("list item", re.escape("\\u202eb.paje"))
    app.click("list item", "<i>_a.paje")
    app.wait_range(0, 10)


def test_a_cut_is_reported(launch, write):
    app = launch(write("cut.paje", three_phases() + "6 1"))
    app.find("label", "1 problem in this trace")
    app.find("label", "The last line, “6 1”, has no line end and may be cut; it is left out.")
    app.wait_range(0, 10)
