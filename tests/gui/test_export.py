"""The Export dialog."""
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from desktop import HEIGHT, PATIENCE, WIDTH, xdotool

PASTE = """
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
clipboard = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)
sys.stdout.buffer.write(clipboard.wait_for_contents(Gdk.Atom.intern(sys.argv[1], False)).get_data())
"""
MAGIC = {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}


def paste(target):
    return subprocess.check_output([sys.executable, "-c", PASTE, target], timeout=PATIENCE,
                                   env={**os.environ, "NO_AT_BRIDGE": "1"})


def wait_preview(app, size):
    app.until(lambda: app.find("drawing area", "Preview").description == size, size)


def open_dialog(app, size="88 × 60 mm"):
    app.key("ctrl+e")
    wait_preview(app, size)
    app.focus("Export Figure")


def fill(app, key, text):
    app.key(f"alt+{key}", "ctrl+a")
    xdotool("type", "--", text)
    app.key("Tab")


def copy_command(app):
    app.key("alt+m")
    entry = app.find("text", "Command Line").queryText()
    app.until(lambda: entry.getNSelections(), "the command to be copied")
    return paste("UTF8_STRING").decode()


def export(app, path):
    app.key("alt+e")
    app.type_in_chooser("Export Picture", path)
    app.find("alert", f"Exported “{path.name}”")
    return path.read_bytes()


def run_command(command, folder):
    """The bytes of the one file that it writes."""
    folder.mkdir()
    programs = Path(os.environ["LOOMVIEW_CLI"]).parent
    subprocess.run(["bash", "-c", command], check=True, cwd=folder,
                   env={**os.environ, "PATH": f"{programs}:{os.environ['PATH']}"})
    [figure] = folder.iterdir()
    return figure.read_bytes()


@pytest.mark.parametrize("ending", MAGIC)
def test_the_command_makes_the_same_bytes(launch, write, tmp_path, ending):
    app = launch(write("it's a run.paje"))
    app.wait_range(0, 10)
    app.key("w", "w")
    app.until(lambda: 4 < app.range()[1] - app.range()[0] < 5, "the zoom")
    open_dialog(app)
    app.key("alt+f", *["Down"] * list(MAGIC).index(ending), "alt+o", "Down", "Down", "alt+a")
    fill(app, "t", "-A <b>'s $HOME")
    fill(app, "z", "8.5")
    fill(app, "h", "45.3")
    wait_preview(app, "88 × 45.3 mm")
    command = copy_command(app)
    exported = export(app, tmp_path / f"figure.{ending}")
    assert exported.startswith(MAGIC[ending])
    assert run_command(command, tmp_path / "again") == exported


@pytest.mark.parametrize("keys", [["m"], ["shift+w"] * 8 + ["Next"]], ids=["mark", "scrolled"])
def test_a_view_beyond_the_options_is_saved_for_the_command(app, tmp_path, keys):
    app.key(*keys)
    open_dialog(app)
    app.key("alt+l", "alt+v")
    app.type_in_chooser("Save View", tmp_path / "kept.loomview")
    app.find("text", "Command Line")
    app.focus("Export Figure")
    command = copy_command(app)
    assert command == f"loomview-cli render {tmp_path}/kept.loomview -o phases.pdf"
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")


def test_the_figure_shows_the_view_and_its_ending_decides_the_format(app, tmp_path):
    app.key("w", "w", "Home")
    app.wait_range(0, 4.444)
    open_dialog(app)
    export(app, tmp_path / "figure.png")
    assert os.listdir(tmp_path / "traces") == ["phases.paje"]
    picture = Image.open(tmp_path / "figure.png").convert("RGB")
    assert picture.size == (1039, 709)
    red, blue, green = map(list(picture.getdata()).count, [(255, 0, 0), (0, 0, 255), (0, 255, 0)])
    assert (red / (red + blue), green) == (pytest.approx(0.9, abs=0.015), 0)


def test_the_document_keeps_its_settings_and_copy_uses_them(app, tmp_path):
    open_dialog(app)
    app.key("alt+s", "Down")
    wait_preview(app, "180 × 75 mm")
    app.key("alt+p")
    app.find("alert", "Copied the picture")
    pasted = paste("image/png")
    app.focus("phases.paje")
    open_dialog(app, "180 × 75 mm")
    assert export(app, tmp_path / "figure.png") == pasted


def test_an_impossible_size_is_explained(app):
    from driver import pyatspi

    open_dialog(app)
    fill(app, "w", "9000")
    app.find("label", "A side in pixels must be .*")
    assert not app.find("push button", "Export…").getState().contains(pyatspi.STATE_SENSITIVE)
    app.key("Escape")
    app.wait_gone("dialog")
    app.focus("phases.paje")
    open_dialog(app)
    app.key("Escape")


def test_a_failed_export_is_reported(app):
    open_dialog(app)
    app.key("Return")
    app.type_in_chooser("Export Picture", "/proc/picture.png")
    assert "Exported" not in app.find("alert", ".*picture.png.*").name


def test_it_fits_the_screen_and_names_its_controls(app):
    from driver import extents, pyatspi, showing_below

    open_dialog(app)
    dialog = app.find("dialog", "Export Figure")
    width, height = extents(dialog)[2:]
    assert width <= WIDTH and height <= HEIGHT
    controls = [widget for widget in showing_below(dialog)
                if widget.getState().contains(pyatspi.STATE_FOCUSABLE)]
    assert len(controls) > 10
    assert [widget.getRoleName() for widget in controls if not widget.name and not any(
        relation.getRelationType() == pyatspi.RELATION_LABELLED_BY
        for relation in widget.getRelationSet())] == []
    app.key("Escape")


def test_the_command_reads_the_trace_as_the_window_did(launch, tmp_path):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--format=paraver", "--ranks=4",
                    "--records=2000", "-o", tmp_path / "run.prv"], check=True)
    app = launch("--event-type=50000001=level", "--event-type=50000002=level", tmp_path / "run.prv")
    app.range()
    open_dialog(app)
    app.key("alt+s", "Down", "Down")
    wait_preview(app, "1920 × 1080 px")
    command = copy_command(app)
    assert "50000002=level" in command
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")


def test_another_unit_keeps_the_size(app):
    open_dialog(app)
    app.key("alt+w", "Tab", "Down")
    wait_preview(app, "1039 × 709 px")
    app.find("combo box", "Custom")
    app.key("Up")
    wait_preview(app, "88 × 60 mm")
    app.key("Escape")


def test_a_chosen_font_is_in_the_figure(app, tmp_path):
    open_dialog(app)
    app.key("alt+n")
    app.focus("Pick a Font")
    xdotool("type", "DejaVu Serif")
    app.until(lambda: len(app.showing("table cell", "(?s)DejaVu .*")) in (1, 2) and
              app.showing("table cell", "(?s)DejaVu Serif.*"), "the search")
    app.click("table cell", "(?s)DejaVu Serif.*")
    app.click("push button", "Select")
    app.wait_gone("dialog", "Pick a Font")
    app.focus("Export Figure")
    command = copy_command(app)
    assert "--font 'DejaVu Serif'" in command
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")
