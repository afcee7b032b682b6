"""render --overlay."""
import os
import subprocess

import pytest


@pytest.fixture
def render(tmp_path):
    trace = tmp_path / "run.paje"
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=300", "--slow-rank=2",
                    "-o", trace], check=True)

    def run(*options, source=trace):
        output = tmp_path / "figure.svg"
        done = subprocess.run([os.environ["LOOMVIEW_CLI"], "render", source, "-o", output,
                               *options], capture_output=True, text=True)
        return output.read_bytes() if done.returncode == 0 else (done.returncode, done.stderr)
    return run


def test_each_overlay_adds_to_the_picture(render):
    waits, path = ("--overlay", "waits"), ("--overlay", "critical-path")
    pictures = [render(), render(*waits), render(*path), render(*waits, *path)]
    assert all(isinstance(picture, bytes) for picture in pictures)
    assert len(set(pictures)) == 4
    assert render(*path, *waits) == pictures[3]


def test_a_saved_view_keeps_them(render, tmp_path):
    view = tmp_path / "view.loomview"
    view.write_text('<loomview version="1"><trace relative="run.paje"/>'
                    '<time corrected="yes"/><overlays waits="yes"/></loomview>')
    assert render(source=view) == render("--overlay", "waits")


@pytest.mark.parametrize("options", [("--overlay", "wait"),
                                     ("--overlay", "waits", "--view", "profile")])
def test_wrong_usage_names_the_option(render, options):
    status, message = render(*options)
    assert status == 2 and "--overlay" in message


@pytest.mark.parametrize("picture", [("--overlay", "waits"), ("--view", "waits")])
def test_clocks_are_corrected_unless_recorded_ones_are_asked_for(render, picture):
    skewed = os.environ.get("LOOMVIEW_SHARED", "") + "/traces/otf2/eztrace-stencil-8-skewed"
    if not os.path.exists(skewed):
        pytest.skip("needs the shared traces")
    default, corrected, recorded = (
        render(*picture, *clocks, source=skewed)
        for clocks in ((), ("--clocks", "corrected"), ("--clocks", "recorded")))
    assert isinstance(recorded, bytes)
    assert default == corrected != recorded
