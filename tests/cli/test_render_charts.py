"""What render does alike for every chart."""
import re

import pytest
from harness import assert_refused, generate, output, run
from test_saved_views import RANGE, picture, view

HELP = output("render", "--help")
CHARTS = re.search(r"--view=NAME .*: timeline, (.*)", HELP)[1].split(", ")
TREE = '<figure picture="calltree" width="1600" height="900" unit="px" dpi="96" font-size="9"/>'
ROOTED = '<chart name="calltree"><option name="root" value="main/solve"/></chart>'
SELECTED = """<time><range from="0" to="1"/>
  <selection from="2" to="7" containers="selected"/></time>
  <rows><container name="node-0"/><container level="2" name="rank-0" selected="yes"/></rows>"""


@pytest.mark.parametrize("body, overrides, options", [
    (TREE + RANGE, "", "--from=1.5s --to=5.5s"),
    (RANGE, "--view=calltree --from=2s", "--from=2s --to=5.5s"),
    (TREE + ROOTED, "", "--root=main/solve"),
    (ROOTED, "--view=calltree", "--root=main/solve"),
    (TREE + ROOTED, "--root=main", "--root=main"),
    (TREE + SELECTED, "", "--from=2 --to=7 --containers=rank-0"),
    (TREE + SELECTED, "--to=3 --containers=rank-1", "--from=2 --to=3 --containers=rank-1"),
    (TREE + '<rows filter="k-1"/>', "", "--containers=rank-1"),
    (TREE + '<rows><type name="Phase" rows="yes"/></rows>', "", "--type=Phase"),
    (TREE + '<chart name="later" open="yes"/><chart name="calltree"><option name="later"/></chart>',
     "--to=3", "--to=3"),
])
def test_a_saved_chart_and_its_overrides(small, body, overrides, options):
    expected = picture(small, "--view=calltree", *options.split())
    assert expected != picture(small, "--view=calltree")
    assert picture(view(small, body), *overrides.split()) == expected


def test_the_figure_and_not_the_open_page_decides_the_picture(small):
    assert picture(view(small, '<chart name="calltree" open="yes"/>')) == picture(small)
    assert picture(view(small, TREE + ROOTED), "--view=timeline") == picture(small)


@pytest.mark.parametrize("body, word", [
    ('<figure picture="pie"/>', "picture"),
    ("<chart/>", "name"),
    ('<chart name="profile"><option name="by" value="moon"/></chart>', "value"),
])
def test_a_wrong_value_names_its_line(small, body, word):
    result = run("render", view(small, body), "-o", small.with_name("x.png"))
    assert_refused(result, 1, "v.loomview:1", word)


def test_paraver_states_and_regions_are_not_counted_twice(tmp_path):
    trace, _ = generate(tmp_path, "--records=5e3", "--format=paraver", name="run.prv")
    plain, regions, states = (picture(trace, "--view=calltree", *option)
                              for option in ([], ["--type=Region"], ["--type=State"]))
    assert plain == regions != states


@pytest.mark.parametrize("option", ["--bare", "--flame", "--depth=2", "--no-messages"])
def test_options_of_the_timeline_are_refused(small, option):
    result = run("render", small, "--view=calltree", option, "-o", small.with_name("x.png"))
    assert_refused(result, 2, option.split("=")[0], "calltree")


def test_options_of_a_chart_and_further_traces_are_refused_elsewhere(small):
    path = small.with_name("x.png")
    assert_refused(run("render", small, "--root=main", "-o", path), 2, "--root", "timeline")
    assert_refused(run("render", small, small, "--view=calltree", "-o", path), 2, "calltree")
    assert not path.exists()


def test_a_chart_of_several_traces_spares_each(small):
    other = small.with_name("other.svg")
    other.write_bytes(small.read_bytes())
    assert picture(small, other, "--view=efficiency") != picture(small, "--view=efficiency")
    assert_refused(run("render", small, other, "--view=efficiency", "-o", other), 1, "trace itself")
    assert other.read_bytes() == small.read_bytes()


def test_no_option_of_a_chart_is_shadowed():
    """Options of one name share an entry, so they must all take a value, or none."""
    own, *charts = (re.findall(r"(?m)^  (?:-\w, )?--([\w-]+=?)", part)
                    for part in HELP.split("Options of --view"))
    of_charts = {option for chart in charts for option in chart}
    names = [option.rstrip("=") for option in [*own, *of_charts]]
    assert "root=" in of_charts and len(names) == len(set(names))


@pytest.mark.parametrize("chart", CHARTS)
def test_every_chart_gives_the_same_bytes_again(small, chart):
    for ending, magic in {"pdf": b"%PDF", "svg": b"<?xml"}.items():
        paths = [small.with_name(f"{name}.{ending}") for name in "ab"]
        for path in paths:
            output("render", small, "--view", chart, "--preset=one-column", "-o", path)
        assert paths[0].read_bytes().startswith(magic)
        assert paths[0].read_bytes() == paths[1].read_bytes()
