"""Waiting, the critical path and "Why is this waiting?" on a run whose waits are known."""
import pytest

from desktop import xdotool
from test_analyses import cell, wait_page
from test_navigation import box
from traces import BLUE, RED, three_phases

TRAIL = 0xfff04a
CONCLUSION = r"compute on rank-0 took 4\.00 s longer than on rank-1\."


def relay(skew=0):
    """Rank 0 computes until 5 s. Rank 1 waits for it from 1 s, and rank 2 for rank 1 until 7 s."""
    lines = [line for line in three_phases().splitlines() if line[0] in "%012"]
    lines += ['3 c S compute "1 0 0"', '3 r S MPI_Recv "0 0 1"', '3 s S MPI_Send "0 1 0"',
              "4 0 n N 0 node", *(f"4 0 r{rank} R n rank-{rank}" for rank in range(3))]
    calls = [{0: "c", 5: "s", 5.1: "c"}, {0: "c", 1: "r", 5.2: "c", 7: "s", 7.1: "c"},
             {0: "c", 2: "r", 7.2 - skew: "c"}]
    records = [(time, f"6 {time} S r{rank} {state}")
               for rank, own in enumerate(calls) for time, state in own.items()]
    for rank, sent, arrived in (0, 5.05, 5.15), (1, 7.05, 7.15 - skew):
        records += [(sent, f"7 {sent} L 0 m r{rank} k{rank}"),
                    (arrived, f"8 {arrived} L 0 m r{rank + 1} k{rank}")]
    lines += [text for _, text in sorted(records)]
    return "\n".join(lines + ["5 9 R r0", "5 9 R r1", "5 20 R r2"]) + "\n"


@pytest.fixture
def app(launch, write):
    started = launch(write("relay.paje", relay()))
    started.range()
    return started


def point_at_last_wait(app):
    left, _, right, bottom = app.area_of(BLUE)
    xdotool("mousemove", (left + right) // 2, bottom - 4)


def test_keys_switch_the_overlays_and_their_legend(app):
    plain = app.pixels()
    app.key("i")
    app.find("label", "Waiting")
    app.until(lambda: app.pixels().count(BLUE) < plain.count(BLUE) / 4, "the hatching")
    assert app.pixels().count(RED) == plain.count(RED)
    app.key("k")
    app.find("label", "Critical path")
    app.until(lambda: TRAIL in app.pixels(), "the critical path")
    app.key("i", "k")
    app.wait_gone("label", "Waiting")
    app.until(lambda: app.pixels() == plain, "the plain picture")


def test_the_display_page_has_the_switches(app):
    app.click("radio button", "Display")
    app.click("check box", "Critical path")
    app.until(lambda: TRAIL in app.pixels(), "the critical path")


def test_details_tell_the_wait_and_lead_to_its_cause(app):
    point_at_last_wait(app)
    xdotool("click", 1)
    app.find("label", r"5\.00 s for rank-1")
    app.find("label", "Late sender")
    app.click("push button", r"Why Is This Waiting\?")
    app.find("label", CONCLUSION)
    app.find("label", r"waited 4\.00 s in MPI_Recv")
    app.wait_range(0, 7.5, within=0.5)
    app.click("label", r"was busy for 5\.00 s")
    app.find("label", "Useful work")
    app.find("label", CONCLUSION)
    app.key("Escape")
    app.wait_gone("label", CONCLUSION)


def test_the_context_menu_explains_and_undo_takes_it_back(app):
    point_at_last_wait(app)
    xdotool("click", 3)
    app.click("menu item", r"Why Is This Waiting\?")
    app.find("label", CONCLUSION)
    app.key("ctrl+z")
    app.wait_gone("label", CONCLUSION)
    app.wait_range(0, 20)


def explain_last_wait(app):
    point_at_last_wait(app)
    app.key("y")
    app.find("label", CONCLUSION)


def test_a_search_takes_the_place_of_the_chain(app):
    explain_last_wait(app)
    app.key("ctrl+f")
    xdotool("type", "compute")
    app.wait_gone("label", CONCLUSION)


def test_a_row_of_a_table_takes_the_place_of_the_chain(app):
    explain_last_wait(app)
    app.click("toggle button", "Profile")
    wait_page(app, "Profile", "Range.*")
    app.find("label", CONCLUSION)
    left, top, *_ = box(cell(app, 0, "State"))
    xdotool("mousemove", left + 5, top + 5, "click", 1)
    app.wait_gone("label", CONCLUSION)


def test_a_call_that_does_not_wait_says_so(app):
    left, top, _, _ = app.area_of(RED)
    xdotool("mousemove", left + 20, top + 8)
    app.key("y")
    app.find("label", "No wait is known here.*")


def test_a_chain_is_shown_in_corrected_times(launch, write):
    import pyatspi
    app = launch(write("skewed.paje", relay(skew=0.5)))
    app.range()
    point_at_last_wait(app)
    app.key("y")
    app.find("label", r"compute on rank-0 took .* longer than on rank-1\.")
    app.until(lambda: app.find("check box", "Corrected Times").getState().contains(
        pyatspi.STATE_CHECKED), "corrected times")
    app.key("Escape")
    app.wait_gone("label", "Chain of Waits")
    point_at_last_wait(app)
    xdotool("click", 1)
    app.find("label", "Late sender")
    app.click("check box", "Corrected Times")
    app.find("label", "Late sender, by corrected clocks")
    app.find("label", r"6\.7 s")


def test_unknown_waits_are_not_shown_as_none(launch, write):
    app = launch(write("plain.paje", three_phases()))
    app.range()
    app.key("i")
    app.find("label", r"Waits are unknown for this trace\.")
