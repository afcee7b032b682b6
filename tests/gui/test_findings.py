"""The side page of findings, and the way to their evidence."""
import os
import resource
import subprocess

from desktop import xdotool
from driver import extents
from sanitized import caps_memory
from test_access import assert_all_named, has_state
from test_derived import two_ranks


def generate(folder, *options):
    trace = folder / "run.paje"
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=8", *options, "-o", trace],
                   check=True)
    return trace


def test_a_card_leads_to_its_evidence(launch, tmp_path):
    trace = generate(tmp_path, "--records=5000", "--slow-rank=3", "--slow-factor=3")
    trace.write_text(trace.read_text().replace("rank-3", "<b>rank&3"))
    app = launch(trace)
    app.find("label", "1")
    assert has_state(app.find("radio button", "Legend"), "CHECKED")
    app.click("radio button", "Findings")
    card = app.find("list item", ".* on <b>rank&3 causes .*")
    app.find("label", ".* on <b>rank&3 causes .*")
    assert_all_named(app, "Findings")
    whole = app.range()
    x, y, _, _ = extents(card)
    xdotool("mousemove", x + 40, y + 30, "click", 1)
    app.until(lambda: has_state(app.find("toggle button", "What.[Ii]f.*"), "CHECKED"), "the page")
    app.until(lambda: app.range() != whole, "the wait")
    app.find("label", "Chain of Waits")


def test_bad_clocks_lead_to_the_worst_violation(launch, write):
    app = launch(write("skewed.paje", two_ranks(skew=2)))
    app.click("radio button", "Findings")
    x, y, _, _ = extents(app.find("list item", "The clocks disagree.*"))
    xdotool("mousemove", x + 40, y + 30, "click", 1)
    app.wait_range(5, 9.5)
    app.find("label", "Recorded times")


def test_a_healthy_run_says_what_was_checked(app):
    app.click("radio button", "Findings")
    app.find("label", r"Nothing stands out\.")
    app.find("label", "Checked .*")
    assert not app.showing("list", "Findings")


def test_a_tab_may_close_while_they_are_looked_for(launch, tmp_path):
    app = launch(generate(tmp_path, "--records=1e6", "--slow-rank=3"))
    app.range()
    app.key("ctrl+w")
    app.wait_gone("radio button", "Findings")


@caps_memory
def test_where_memory_is_short_they_wait_to_be_asked(launch, tmp_path):
    trace = generate(tmp_path, "--records=5.5e6", "--slow-rank=3", "--slow-factor=3")
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, before[1]))
    try:
        app = launch(trace, LOOMVIEW_THREADS="2")
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
    app.click("radio button", "Findings")
    app.find("label", "In a trace this large.*")
    app.click("push button", "Start")
    app.find("list item", ".* on rank-3 causes .*")
    app.wait_gone("progress bar", "Computing")
    trace.unlink()
