"""One generated run gives the generator's true figures, and equal tables, in every format."""
import re

import pytest
from harness import generate, table

FORMATS = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}
RUNS = ["ring --counters=2", "ring --counters=8 --callers=3", "many --ranks=300", "few --ranks=1",
        "overlap", "overlap --ranks=2", "deep", "bursts", "alltoall --ranks=20", "counters",
        "names", "holdout --ranks=30"]
TIMES = ("calls", "inclusive", "exclusive", "min", "max")


@pytest.fixture(scope="module", params=RUNS)
def run(request, tmp_path_factory):
    traces = {}
    for name, file in FORMATS.items():
        traces[name], truth = generate(tmp_path_factory.mktemp(name), "--records=4e4", "--format",
                                       name, "--shape", *request.param.split(), name=file)
    return traces, truth


def by_rank(rows):
    """Each format has its own tree above and below the ranks."""
    return [{column: re.search(r"rank-\d+", value)[0]
             if column in ("container", "sender", "receiver", "busiest") else value
             for column, value in row.items()} for row in rows]


def pick(rows, *columns):
    return sorted(tuple(row[column] for column in columns) for row in by_rank(rows))


@pytest.mark.parametrize("name", FORMATS)
def test_the_figures_are_true(run, name):
    trace, truth = run[0][name], run[1]
    info = table("info", trace)
    assert (info["format"], info["problems"]) == (name, [])
    assert (info["duration"], info["messages"]) == (truth["duration"], truth["messages"])
    assert pick(table("profile", trace, "--type=Region"), "state", *TIMES) == pick(
        truth["by_state"], "state", *TIMES)
    columns = ("container", "state", *TIMES)
    assert pick(table("profile", trace, "--type=Region", "--by=container"), *columns) == pick(
        truth["by_container"], *columns)
    columns = ("sender", "receiver", "count", "bytes")
    assert pick(table("messages", trace), *columns) == pick(truth["pairs"], *columns)


@pytest.mark.parametrize("scope", [[], ["--from=31%", "--to=77%", "--containers=rank-[013]"]])
@pytest.mark.parametrize("name", ["otf2", "paraver"])
def test_the_tables_are_those_of_paje(run, name, scope):
    for command, *options in (["profile", "--type=Region", "--by=path"],
                              ["profile", "--type=Region", "--by=category"],
                              ["profile", "--type=Region", "--by=container"], ["messages"],
                              ["messages", "--by=size"]):
        expected, found = (by_rank(table(command, run[0][each], *options, *scope))
                           for each in ("paje", name))
        assert found == expected
