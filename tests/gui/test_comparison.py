"""Runs stacked in one tab."""
import os
import re
import subprocess

import pytest

from desktop import xdotool
from driver import UNITS, extents
from test_access import assert_all_named, has_state
from test_analyses import open_page, wait_page
from test_derived import add_change, two_ranks
from test_navigation import go_to
from traces import BLUE, RED, three_phases


def later_wait():
    """As `three_phases`, but with four nodes, and red until 6 s."""
    return three_phases(n_nodes=4).replace("6 4 S", "6 6 S")


def timelines(app):
    return sorted(app.showing("drawing area", "Timeline"), key=lambda widget: extents(widget)[1])


def wait_ranges(app, *wanted):
    """One for each run, in its own seconds."""
    def have_come():
        ends = [float(number) * UNITS[unit] for timeline in timelines(app)
                for number, unit in re.findall(r"(-?[\d.]+)\s(\w+)", timeline.description)[:2]]
        return ends == pytest.approx([end for ends in wanted for end in ends], abs=0.06)
    app.until(have_come, f"the ranges {wanted}")


def columns_of(app, run, color):
    x, y, width, height = extents(timelines(app)[run])
    pixels = app.desktop.pixels(x, y, width, height)
    columns = {place % width for place, pixel in enumerate(pixels) if pixel == color}
    return x + min(columns), x + max(columns)


def point_at(app, run, x):
    _, y, _, height = extents(timelines(app)[run])
    xdotool("mousemove", x, y + height * 3 // 4)


def wait_runs(app, *names):
    def shown():
        buttons = sorted(app.showing("push button", "Take Out .*"), key=lambda b: extents(b)[1])
        return [button.name for button in buttons] == [f"Take Out “{name}”" for name in names]
    app.until(shown, f"the runs {names}")


@pytest.fixture
def runs(write):
    return write("before.paje"), write("after.paje", later_wait())


@pytest.fixture
def pair(launch, runs):
    app = launch("--compare", *runs)
    wait_ranges(app, (0, 10), (0, 10))
    return app


def test_the_runs_share_an_axis_and_any_of_them_zooms_all(pair):
    wait_runs(pair, "before.paje", "after.paje")
    pair.find("label", "2 whole runs")
    assert_all_named(pair, "a comparison")
    left, border = columns_of(pair, 0, RED)
    assert columns_of(pair, 1, RED)[0] == left
    point_at(pair, 1, border)
    pair.key("w")
    wait_ranges(pair, (4 / 3, 8), (4 / 3, 8))
    pair.find("label", "Parts of 2 runs")
    pair.key("ctrl+z")
    wait_ranges(pair, (0, 10), (0, 10))


def test_details_are_of_the_run_that_was_clicked(pair):
    x = columns_of(pair, 0, BLUE)[0] + 30
    for run, state in ((1, "compute"), (0, "wait")):
        point_at(pair, run, x)
        xdotool("click", 1)
        pair.find("label", state)


def test_dragging_and_keys_move_one_run_and_undo_takes_it_back(pair):
    distance = columns_of(pair, 1, BLUE)[0] - columns_of(pair, 0, BLUE)[0]
    x, y, width, _ = extents(timelines(pair)[1])
    for handle in (y - 10, y + 8):
        xdotool("mousemove", x + width * 2 // 3, handle, "mousedown", 1,
                "mousemove_relative", "--", -20, 0, "mousemove_relative", "--", 20 - distance, 0,
                "mouseup", 1)
        wait_ranges(pair, (0, 10), (2, 12))
        pair.key("ctrl+z")
        wait_ranges(pair, (0, 10), (0, 10))
    pair.key("alt+Left")
    pair.find("label", r"Moved 200.*ms earlier")
    pair.key("alt+Home")
    pair.wait_gone("label", "Moved .*")


def align_at_wait(app):
    app.click("toggle button", "Align")
    app.find("toggle button", "Region.*").queryAction().doAction(0)
    app.find("text", "Search Choices")
    app.until(lambda: has_state(app.find("text", "Search Choices"), "FOCUSED"), "the focus")
    xdotool("type", "wait")
    app.until(lambda: app.find("table", "Choices").queryTable().nRows == 1, "the one match")
    app.key("Return")
    app.wait_gone("text", "Search Choices")
    app.find("push button", "Align at This Call").queryAction().doAction(0)
    wait_ranges(app, (-2, 10), (0, 12))


def test_an_alignment_at_a_call_outlasts_reloading_and_saving(pair, launch, runs, tmp_path):
    align_at_wait(pair)
    assert columns_of(pair, 0, BLUE)[0] == columns_of(pair, 1, BLUE)[0]
    runs[1].write_text(later_wait().replace("5 10 R", "5 14 R"))
    pair.click("push button", "Reload")
    wait_ranges(pair, (-2, 12), (0, 14))
    saved = tmp_path / "both.loomview"
    pair.key("ctrl+s")
    pair.type_in_chooser("Save View", saved)
    pair.until(saved.exists, "the file")
    pair.quit()
    wait_ranges(launch(saved), (-2, 12), (0, 14))


def test_a_run_comes_from_a_file_and_goes_and_a_failure_loses_nothing(app, write):
    app.key("ctrl+d")
    app.type_in_chooser("Compare With", write("notes.paje", "No trace\n"))
    app.find("alert", ".*notes.paje.*")
    wait_ranges(app, (0, 10))
    app.focus("phases.paje")
    app.choose_from_menu("Compare With…")
    app.type_in_chooser("Compare With", write("after.paje", later_wait()))
    wait_runs(app, "phases.paje", "after.paje")
    app.click("push button", "Take Out “phases.paje”")
    app.find("frame", "after.paje")
    wait_ranges(app, (0, 10))


def test_a_comparison_begins_with_the_whole_runs(app, write):
    go_to(app, "2s..3s")
    app.wait_range(2, 3)
    app.click("toggle button", "Compare")
    app.click("push button", "Compare With…")
    app.type_in_chooser("Compare With", write("after.paje", later_wait()))
    wait_ranges(app, (0, 10), (0, 10))
    app.find("label", "2 whole runs")
    assert not app.showing("push button", "Compare With…")


@pytest.mark.parametrize("n_counters, caption", [(2, "Whole run.*"), (3, "2 whole runs")])
def test_counters_are_merged_only_if_a_later_run_has_others(launch, tmp_path, n_counters, caption):
    paths = tmp_path / "first.prv", tmp_path / "second.prv"
    for path, count in zip(paths, (2, n_counters)):
        subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--format=paraver", "--ranks=2",
                        "--records=500", f"--counters={count}", "-o", path], check=True)
    app = launch("--compare", *paths)
    wait_page(app, "Compare", "2 whole runs")
    app.click("toggle button", "Counters")
    wait_page(app, "Counters", caption)


def test_an_open_tab_can_be_compared(launch, runs):
    app = launch(*runs)
    app.click("push button", "Keep Them Apart")
    wait_ranges(app, (0, 10))
    app.key("ctrl+d")
    app.click("list item", "after.paje")
    wait_runs(app, "before.paje", "after.paje")


def test_runs_opened_together_make_a_scaling_study_from_the_smallest(launch, runs, write):
    app = launch(runs[1], write("small.paje", three_phases(n_nodes=1)), runs[0])
    app.click("push button", "Show Their Scaling")
    app.find("label", "3 whole runs")
    assert len(app.showing("page tab")) == 1
    app.key("shift+F9")
    wait_runs(app, "small.paje", "before.paje", "after.paje")


def test_a_prediction_is_compared_and_saved_with_its_run(launch, write, tmp_path):
    app = launch(write("run.paje", two_ranks()))
    open_page(app, "What If")
    add_change(app)
    button = "push button", "Compare with the Prediction"
    app.until(lambda: has_state(app.find(*button), "SENSITIVE"), "a prediction")
    app.click(*button)
    wait_runs(app, "run.paje", "Prediction for run.paje")
    saved = tmp_path / "plan.loomview"
    app.key("ctrl+s")
    app.type_in_chooser("Save View", saved)
    app.until(saved.exists, "the file")
    app.quit()
    wait_runs(launch(saved), "run.paje", "Prediction for run.paje")


def test_a_stacked_figure_labels_each_first_row_however_thin(write, tmp_path):
    trace = write("run.paje", three_phases(n_nodes=16))
    figure = tmp_path / "both.pdf"
    subprocess.run([os.environ["LOOMVIEW_CLI"], "render", trace, trace, "--preset=one-column",
                    "-o", figure], check=True)
    words = subprocess.check_output(["pdftotext", figure, "-"], text=True).split()
    assert words.count("node-0") == 2


def test_the_figure_is_of_all_runs(pair, tmp_path):
    pair.key("ctrl+e")
    pair.until(lambda: any(re.search("before.paje.*after.paje", text.queryText().getText(0, -1))
                           for text in pair.showing("text")), "the command")
    pair.click("push button", "Export…")
    figure = tmp_path / "both.png"
    pair.type_in_chooser("Export Picture", figure)
    pair.until(figure.exists, "the figure")
