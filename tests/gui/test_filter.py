"""The dialog that saves a Score-P filter."""
import os
import subprocess

from desktop import xdotool
from driver import extents
from test_export_charts import choose


def test_the_selected_row_is_ticked_and_the_saving_follows_the_ticks(tree, tmp_path):
    app, trace = tree
    cells = map(extents, app.showing("table cell", "compute"))
    x, y, width, height = max(cells, key=lambda cell: cell[1])  # the legend's lies higher
    xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)
    choose(app, "Score-P Filter…")
    app.find("label", "Leaving out 1 region saves .*")
    app.focus("Score-P Filter")
    app.key("Home", "Down", "space")
    app.find("label", "Leaving out 2 regions saves .*")
    app.click("push button", "Save…")
    app.type_in_chooser("Save Filter", tmp_path / "next.filter")
    app.find("alert", "Exported “next.filter”")
    assert (tmp_path / "next.filter").read_bytes() == subprocess.check_output([
        os.environ["LOOMVIEW_CLI"], "filter", trace, "--exclude=compute", "--exclude=output"])
