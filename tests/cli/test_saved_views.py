"""render with saved views and palettes: each gives the picture of the options it stands for."""
import subprocess

import pytest
from harness import CLI, SMALL_RUN, assert_refused, output, paje, run, write

RANGE = '<time ticks-per-second="10"><range from="15" to="55"/></time>'
RED_SOLVE = '<color name="solve" rgb="#ff0000"/>'


def view(small, body="", trace='relative="small.paje"'):
    return write(small.with_name("v.loomview"),
                 f'<loomview version="1"><trace {trace}/>{body}</loomview>')


def picture(source, *options):
    path = source.with_name("picture.png")
    assert output("render", source, "-o", path, *options) == ""
    return path.read_bytes()


@pytest.mark.parametrize("body, overrides, options", [
    (RANGE, "", "--from=1.5s --to=5.5s"),
    (RANGE, "--from=2s", "--from=2s --to=5.5s"),
    (RANGE, "--from=7s", "--from=7s"),
    (RANGE, "--from=0% --to=100% --depth=1", "--depth=1"),
    ('<states depth="1"/>', "", "--depth=1"),
    ('<states depth="1"/>', "--depth=0 --bare", "--bare"),
    ('<rows bare="yes"/>', "", "--bare"),
    ('<rows><type name="Phase" rows="yes"/></rows>', "", "--type=Phase"),
    ('<rows><container name="node-0"/><container level="2" name="rank-0" flame="yes"/></rows>',
     "--containers=rank-0", "--flame --containers=rank-0"),
    (f"<colors>{RED_SOLVE}</colors>", "", "--color=solve=#ff0000"),
    (f"<colors>{RED_SOLVE}</colors>", "--color=so*=#00ff00", "--color=solve=#00ff00"),
    ('<figure width="90.5" height="40" title="A" legend="no"/>', "--title=B",
     "--size=90.5mmx40mm --title=B --no-legend"),
])
def test_a_view_and_its_overrides(small, body, overrides, options):
    expected = picture(small, *options.split())
    assert expected != picture(small)
    assert picture(view(small, body), *overrides.split()) == expected


def test_reader_options(small):
    saved = view(small, trace='relative="small.paje" time-unit="ms"')
    assert picture(saved) == picture(small, "--time-unit=ms") != picture(small)
    assert picture(saved, "--time-unit=us") == picture(small, "--time-unit=us")


def test_a_moved_trace_and_another_run(small):
    saved = view(small, RANGE + '<rows><container name="node-1" folded="yes"/></rows>')
    expected = picture(saved)
    moved = small.rename(small.with_name("moved.paje"))
    target = small.with_name("out.png")
    assert_refused(run("render", saved, "-o", target), 1, "small.paje", "--trace")
    assert picture(saved, "--trace", moved) == expected

    other = write(small.with_name("other.paje"), paje(SMALL_RUN).replace("node-1", "host"))
    result = run("render", saved, "--trace", other, "-o", target)
    assert result.returncode == 0 and result.stderr.endswith("(1): node-1\n")
    assert target.read_bytes() == picture(other, "--from=1.5s", "--to=5.5s")
    assert_refused(run("render", other, "--trace", moved, "-o", target), 1, "<loomview>")


def test_the_view_is_not_overwritten(small):
    saved = view(small).rename(small.with_name("v.svg"))
    assert_refused(run("render", saved, "-o", saved), 1, "v.svg")
    assert saved.read_text().startswith("<loomview")


def test_a_palette_file(small):
    palette = write(small.with_name("p"),
                    f'<loomview-palette version="1">{RED_SOLVE}</loomview-palette>')
    assert picture(small, "--palette", palette) == picture(small, "--color=solve=#ff0000")
    write(palette, '<loomview-palette version="7"/>')
    assert_refused(run("render", small, "--palette", palette, "-o", small.with_name("o.png")), 1,
                   "newer")


def test_the_program_itself_needs_no_xml_library():
    dynamic = subprocess.run(["readelf", "-d", CLI], capture_output=True, text=True).stdout
    assert "libloomview" in dynamic and "libxml2" not in dynamic
