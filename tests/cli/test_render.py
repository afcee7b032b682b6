"""That render's options reach the picture. The renderer's own tests check what it draws."""
import os
from collections import Counter

import pytest
from harness import assert_refused, output, paje, run, write
from PIL import Image

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
COLORS = ["--color=*=#0000ff", "--color=work=#ff0000", "--color=w?it=#00ff00"]


@pytest.fixture
def trace(tmp_path):
    return write(tmp_path / "run.paje", paje("""
        SetState 0 S a work
        SetState 0 S b work
        SetState 0 P a setup
        SetState 2 S b wait
        StartLink 1 L 0 halo a k
        EndLink 7 L 0 halo b k
        SetState 6 S a wait
        DestroyContainer 10 N n0
        """))


def render(trace, *options):
    picture = trace.with_name("picture.PNG")
    assert output("render", trace, "-o", picture, *options) == ""
    return Image.open(picture).convert("RGB")


def shares(image):
    pixels = Counter(image.getdata())
    return {color: round(count / pixels.total(), 2) for color, count in pixels.items()}


@pytest.mark.parametrize("options, size", [
    ([], (1600, 900)), (["--size=320x200", "--view=timeline"], (320, 200)),
    (["--size=320x200", "--dpi=192"], (320, 200)), (["--size=1x1"], (1, 1)),
    (["--size=88mmx50mm"], (1039, 591)), (["--size=25.4mmx50.8mm", "--dpi=100"], (100, 200))])
def test_size(trace, options, size):
    assert render(trace, *options).size == size


@pytest.mark.parametrize("options, expected", [
    (["--type=Call"], {RED: 0.4, GREEN: 0.6}), (["--type=Phase"], {BLUE: 1}),
    (["--type=Call", "--containers=node-1"], {RED: 0.2, GREEN: 0.8}),
    (["--type=Call", "--from=10%", "--to=5s"], {RED: 0.62, GREEN: 0.38}),
    (["--type=Call", "--color=*=#0000ff"], {BLUE: 1})])
def test_a_bare_picture_follows_scope_and_colors(trace, options, expected):
    assert shares(render(trace, "--bare", "--no-messages", "--size=200x40", *COLORS,
                         *options)) == expected


def test_messages_can_be_left_out(trace):
    pictures = [render(trace, "--size=400x300", *options).tobytes()
                for options in ([], ["--no-messages"])]
    write(trace, "".join(line for line in trace.read_text().splitlines(True) if "halo" not in line))
    assert pictures[0] != pictures[1] == render(trace, "--size=400x300").tobytes()


def test_the_trace_is_never_overwritten(trace):
    content = trace.read_bytes()
    disguised = write(trace.with_name("trace.png"), content)
    trace.with_name("soft.png").symlink_to(trace)
    os.link(trace, trace.with_name("hard.png"))
    for source, name in [(disguised, "trace.png"), (trace, "soft.png"), (trace, "hard.png"),
                         (trace.parent, "soft.png")]:
        assert_refused(run("render", source, "-o", trace.with_name(name)), 1, name)
    assert trace.read_bytes() == disguised.read_bytes() == content


def test_a_picture_that_cannot_be_made_is_reported(trace):
    assert_refused(run("render", trace, "-o", trace.parent / "missing/x.png"), 1, "x.png")
    assert_refused(run("render", trace, "-o", trace.with_name("x.png"), "--from=10"), 1, "range")
    assert list(trace.parent.iterdir()) == [trace]
