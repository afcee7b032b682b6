"""Traces that the window derives from a file's: with corrected clocks, and predicted runs."""
from desktop import xdotool
from test_access import assert_all_named, has_state
from test_analyses import cell, open_page, wait_page
from test_navigation import box
from test_saved_views import add_bookmark, answer, bookmarks_in
from traces import three_phases


def two_ranks(skew=0):
    """Rank 1 waits until rank 0 has computed for 8 s; its clock is `skew` seconds behind."""
    header = [line for line in three_phases().splitlines() if line[0] in "%012"]
    records = [(0, "4 {} n0 N 0 node-0"), (0, "4 {} r0 R n0 rank-0"), (0, "4 {} r1 R n0 rank-1"),
               (0, "6 {} S r0 compute"), (0, "6 {} S r1 compute"),
               (4 - skew, "6 {} S r1 MPI_Recv"), (8, "6 {} S r0 MPI_Send"),
               (8, "7 {} L 0 m r0 key"), (8.5, "6 {} S r0 output"),
               (8.5 - skew, "8 {} L 0 m r1 key"), (8.5 - skew, "6 {} S r1 output"),
               (10, "5 {} R r0"), (10, "5 {} R r1")]
    records.sort(key=lambda record: record[0])
    return "\n".join(header + [text.format(time) for time, text in records]) + "\n"


def add_change(app):
    app.click("toggle button", "Add a Change")
    app.click("push button", "Add")
    app.find("push button", "Take back .*0\\.5.*")


def test_the_problems_bar_offers_corrected_times_and_undo_takes_them_back(launch, write):
    app = launch(write("skewed.paje", two_ranks(skew=2)))
    app.find("label", "Recorded times")
    app.wait_range(0, 10)
    recorded = app.pixels()
    app.click("check box", "Corrected Times")
    app.find("label", "Corrected times")
    app.until(lambda: app.pixels() != recorded, "another picture")
    app.key("ctrl+z")
    app.find("label", "Recorded times")
    app.until(lambda: app.pixels() == recorded, "the first picture")


def test_a_saved_view_keeps_the_corrected_times(launch, write, tmp_path):
    app = launch(write("skewed.paje", two_ranks(skew=2)))
    app.click("check box", "Corrected Times")
    app.find("label", "Corrected times")
    app.key("ctrl+r")
    app.wait_gone("push button", "Cancel")
    app.find("label", "Corrected times")
    saved = tmp_path / "kept.loomview"
    app.key("ctrl+s")
    app.type_in_chooser("Save View", saved)
    app.until(saved.exists, "the file")
    app.quit()
    launch(saved).find("label", "Corrected times")


def test_good_clocks_leave_no_choice(launch, write):
    app = launch(write("run.paje", two_ranks()))
    app.wait_range(0, 10)
    assert not app.showing("label", "Recorded times")
    assert not app.showing("check box", "Corrected Times")


def test_changes_are_added_and_taken_back(launch, write):
    app = launch(write("run.paje", two_ranks()))
    open_page(app, "What If")
    opener = app.find("push button", "Open the Predicted Run")
    assert not has_state(opener, "SENSITIVE")
    add_change(app)
    app.until(lambda: has_state(opener, "SENSITIVE"), "a prediction")
    assert_all_named(app, "the what-if page")
    app.click("push button", "Take back .*")
    app.wait_gone("push button", "Take back .*")
    app.until(lambda: not has_state(opener, "SENSITIVE"), "no prediction")


def open_prediction(app):
    open_page(app, "What If")
    add_change(app)
    app.until(lambda: has_state(app.find("push button", "Open the Predicted Run"), "SENSITIVE"),
              "a prediction")
    app.click("push button", "Open the Predicted Run")


def test_the_predicted_run_is_a_trace_but_no_file(launch, write):
    app = launch(write("run.paje", two_ranks()))
    open_prediction(app)
    app.find("frame", "Prediction for run.paje")
    app.find("label", "Predicted times")
    app.wait_range(0, 5.25)
    open_page(app, "Profile")
    app.key("ctrl+r")
    app.wait_range(0, 5.25)
    app.key("ctrl+e")
    app.find("push button", "Cancel")
    assert not app.showing("text", "Command Line")
    app.click("push button", "Cancel")
    app.wait_gone("push button", "Cancel")


def test_a_prediction_asks_about_its_bookmarks_and_is_saved_with_them(launch, write, tmp_path):
    app = launch(write("run.paje", two_ranks()))
    open_prediction(app)
    app.wait_range(0, 5.25)
    add_bookmark(app, "Prediction for run.paje")
    app.key("ctrl+w")
    answer(app, "Save", "Prediction for run")
    saved = tmp_path / "plan.loomview"
    app.type_in_chooser("Save View", saved)
    app.until(saved.exists, "the file")
    assert bookmarks_in(saved) == ["Mark 1"]
    app.quit()
    app = launch(saved)
    app.find("frame", "Prediction for run.paje")
    app.wait_range(0, 5.25)


def test_a_prediction_of_a_prediction_warns_that_it_loses_its_bookmarks(launch, write):
    app = launch(write("run.paje", two_ranks()))
    open_prediction(app)
    app.wait_range(0, 5.25)
    open_prediction(app)
    app.until(lambda: app.range()[1] < 5, "the second prediction")
    add_bookmark(app, "Prediction for run.paje")
    app.key("ctrl+w")
    app.find("label", "Close “Prediction for run.paje” and lose its bookmarks\\?")
    assert not app.showing("push button", "Save")
    app.find("push button", "Close without Saving").queryAction().doAction(0)
    app.until(lambda: len(app.showing("page tab")) == 2, "the tab to close")


def test_a_change_can_hold_on_the_selected_containers_only(launch, write):
    app = launch(write("run.paje", two_ranks()))
    open_page(app, "What If")
    xdotool("mousemove", *app.point(0.4, 0.4), "keydown", "shift", "mousedown", 1,
            "mousemove", *app.point(0.5, 0.42), "mousemove", *app.point(0.6, 0.45),
            "mouseup", 1, "keyup", "shift")
    app.find("label", "Selected .*1 container")
    app.click("toggle button", "Add a Change")
    app.click("check box", "Only on the selected containers")
    app.click("push button", "Add")
    app.find("push button", "Take back “Only on node-0/rank-0”")
    app.click("push button", "Take back .*0\\.5.*")
    app.wait_gone("push button", "Take back .*")


def test_a_click_on_a_wait_inspects_its_call_in_corrected_times(launch, write):
    app = launch(write("skewed.paje", two_ranks(skew=2)))
    app.click("toggle button", "Waits")
    wait_page(app, "Waits", "Whole run.* · Corrected times")
    app.find("label", "Recorded times")
    x, y, width, height = box(cell(app, 0, "Longest"))
    xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)
    app.find("label", "Corrected times")
    app.find("push button", "Why Is This Waiting\\?")
    app.find("label", "MPI_Recv")
