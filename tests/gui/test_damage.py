"""The window outlives damaged archives, and files that shrink or vanish under it."""
import os
import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("cli", "otf2")]


def test_damaged_archives_leave_the_window_standing(launch, write, tmp_path):
    if not (Path(os.environ["LOOMVIEW_GUI"]).parents[1] / "readers/otf2.so").exists():
        pytest.skip("built without OTF2")
    from mutations import mutate, write_original

    original = write_original(tmp_path / "original")
    anchors = [mutate(original, tmp_path / f"seed-{seed}", seed) for seed in range(16)]
    # libotf2 leaks what it has allocated for a record that proves damaged.
    app = launch(write("phases.paje"), *anchors,
                 ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0")
    app.wait_range(0, 10)
    app.until(lambda: not app.loaders(), "all loaders to end")
    for _ in anchors:
        app.key("ctrl+Page_Down")


def shrink(path):
    os.truncate(path, 0)


def overwrite(path):
    with open(path, "r+b") as file:
        file.write(b"\xff" * path.stat().st_size)


@pytest.mark.parametrize("damage", [shrink, overwrite, os.unlink])
def test_the_trace_and_its_index_may_go_while_it_is_shown(launch, write, home, damage):
    trace = write("phases.paje")
    app = launch(trace, LOOMVIEW_INDEX_ABOVE_BYTES="0")
    app.wait_range(0, 10)
    [index] = (home / "cache/loomview/indexes").glob("*.index")
    before = app.pixels()
    damage(index)
    app.key("plus")
    app.until(lambda: app.range()[1] < 9.9, "the zoom")
    app.key("minus")
    app.until(lambda: app.pixels() == before, "the same picture")
    damage(trace)
    app.key("F5")
    app.find("alert", ".*phases.paje.*")
    app.wait_range(0, 10)
