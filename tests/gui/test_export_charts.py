"""Exporting a chart and its table."""
import io
import os
import subprocess

import pytest
from PIL import Image

from desktop import xdotool
from test_export import copy_command, export, open_dialog, paste, run_command, wait_preview
from traces import three_phases


def test_a_chart_chosen_in_the_dialog_is_made_again_by_its_command(app, tmp_path):
    app.key("w", "w")
    app.until(lambda: 4 < app.range()[1] - app.range()[0] < 5, "the zoom")
    open_dialog(app)
    app.key("alt+i", "Down", "Down", "alt+s", "Down")
    wait_preview(app, "180 × 75 mm")
    command = copy_command(app)
    assert "--view calltree --from " in command and command.endswith("-o phases-calltree.pdf")
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")


def choose(app, item):
    app.click("toggle button", "Export the Analysis")
    app.choose_from_open_menu(item)


def test_the_open_chart_is_exported_copied_and_saved(tree, tmp_path):
    app, _ = tree
    choose(app, "Copy the Chart")
    app.find("alert", "Copied the picture")
    colors = list(Image.open(io.BytesIO(paste("image/png"))).convert("RGB").getdata())
    red, blue, green = map(colors.count, [(255, 0, 0), (0, 0, 255), (0, 255, 0)])
    assert (red / (red + blue), green) == (pytest.approx(0.4, abs=0.02), 0)

    choose(app, "Export the Chart…")
    wait_preview(app, "88 × 60 mm")
    app.focus("Export Figure")
    exported = export(app, tmp_path / "figure.pdf")
    app.focus("phases.csv")
    app.key("ctrl+s")
    app.find("alert", "Saved “tree.loomview”")
    command = f"loomview-cli render {tmp_path}/traces/tree.loomview -o x.pdf"
    assert run_command(command, tmp_path / "again") == exported


def test_a_table_is_saved_as_its_command_prints_it_and_never_over_the_trace(tree, tmp_path):
    app, trace = tree
    for item, name, written in [("CSV", "a.csv", "csv"), ("CSV", "b.json", "json"),
                                ("LaTeX", "c", "latex")]:
        choose(app, f"Save the Table as {item}…")
        app.type_in_chooser("Export Table", tmp_path / name)
        app.find("alert", f"Exported “{name}”")
        assert (tmp_path / name).read_bytes() == subprocess.check_output([
            os.environ["LOOMVIEW_CLI"], "calltree", trace, "--from=2", "--to=7",
            "--format", written])
        app.focus("phases.csv")

    before = trace.read_bytes()
    choose(app, "Save the Table as CSV…")
    app.find("file chooser", "Export Table")
    app.focus("Export Table")
    app.key("ctrl+l", "ctrl+a")
    xdotool("type", trace)
    app.until(lambda: app.showing("push button", "Replace") or app.key("Return"), "the question")
    app.find("push button", "Replace").queryAction().doAction(0)
    app.find("alert", ".* is the trace itself.*")
    assert trace.read_bytes() == before


def test_a_chart_of_several_tabs_names_each_in_its_command(launch, write, tmp_path):
    first = write("two.paje", three_phases(1))
    second = write(os.fsdecode(b"f\xfcnf.paje"), three_phases(2))
    saved = write("two.loomview", """<loomview version="1"><trace relative="two.paje"/>
        <time><range from="2" to="7"/></time><chart name="efficiency" open="yes"/></loomview>""")
    app = launch(saved, second)
    app.wait_range(2, 7)
    app.click("check box", "Other Open Traces")
    app.find("label", "2 whole runs")
    choose(app, "Export the Chart…")
    wait_preview(app, "88 × 60 mm")
    app.focus("Export Figure")
    command = copy_command(app)
    assert command.startswith(
        f"loomview-cli render {first} $'{second.parent}/f\\374nf.paje' --view efficiency --size")
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")
