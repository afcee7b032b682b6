"""Commands work on very many containers, very deep stacks and trees, and very long names."""
import csv
import io
import json

import pytest
from caps import MB, capped, capped_output
from harness import SMALL_RUN, paje, write

DEPTH = 100_000
LONG_NAME = "begin" + "x" * (64 * MB - 100) + "end"


def message(time, sender, receiver):
    return (f"PushState {time} S {receiver} MPI_Recv\nPushState {time + 1} S {sender} MPI_Send\n"
            f"StartLink {time + 1} L 0 m {sender} k\nPopState {time + 2} S {sender}\n"
            f"EndLink {time + 2} L 0 m {receiver} k\nPopState {time + 2} S {receiver}\n")


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(capped_output(*arguments, "--format=csv"))))


def assert_draws(trace, *options, **caps):
    figure = trace.with_suffix(".pdf")
    capped_output("render", trace, *options, "-o", figure, **caps)
    assert 1000 < figure.stat().st_size < 2e6


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """At each level, rank-1 waits a second for rank-0, which then writes."""
    return write(tmp_path_factory.mktemp("stack") / "run.paje", paje("".join(
        f"PushState {t} S a f\nPushState {t} S b g\n{message(t + 1, 'a', 'b')}"
        f"PushState {t + 4} S a write\nPopState {t + 5} S a\n" for t in range(0, 6 * DEPTH, 6))))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """A chain of namesakes below rank-0, in which each sends to its parent."""
    return write(tmp_path_factory.mktemp("tree") / "run.paje", paje(
        "DefineContainerType R2 R Rank\n" + "".join(
            f"CreateContainer 0 c{i} R2 {f'c{i - 1}' if i else 'a'} n\n" +
            message(3 * i, f"c{i}", f"c{i - 1}" if i else "a") for i in range(DEPTH - 2))))


@pytest.fixture(scope="module")
def long_name(tmp_path_factory):
    return write(tmp_path_factory.mktemp("name") / "run.paje", paje(
        SMALL_RUN + f"CreateContainer 0 c R n0 {LONG_NAME}\nPushState 0 S c {LONG_NAME}\n" +
        message(11, "c", "b")))


def test_deep_call_paths_are_brief(stack):
    paths = {row["path"] for row in rows("waits", stack, "--by=path") if row["path"]}
    assert len(paths) == DEPTH
    assert {"g/" * 999 + "MPI_Recv", "(993 more)/" + "g/" * 7 + "MPI_Recv",
            f"({DEPTH - 7} more)/" + "g/" * 7 + "MPI_Recv"} <= paths


@pytest.mark.parametrize("command, word", [("io --by=path", "write"), ("causes", "more)/f/"),
                                           ("findings", "I/O")])
def test_a_deep_stack_is_analysed(stack, command, word):
    name, *options = command.split()
    assert word in capped_output(name, stack, *options)


@pytest.mark.parametrize("option", ["--flame", "--view=io"])
def test_a_deep_stack_is_drawn(stack, option):
    assert_draws(stack, option)


def test_the_brief_path_of_a_container_chooses_it(tree):
    deepest = f"({DEPTH - 8} more)" + "/n" * 8
    assert deepest in {row["sender"] for row in rows("messages", tree)}
    chosen = rows("profile", tree, "--by=container", "--containers", deepest)
    assert [(row["container"], row["state"]) for row in chosen] == [(deepest, "MPI_Send")]
    assert_draws(tree, "--view=treemap", "--root", deepest)


@pytest.mark.parametrize("view", ["timeline", "matrix", "profile --by=container", "causes"])
def test_a_deep_tree_is_drawn(tree, view):
    assert_draws(tree, "--view", *view.split())


def test_a_long_name_is_whole_for_scripts_and_brief_for_people(long_name):
    found = json.loads(capped_output("profile", long_name, "--format=json", megabytes=1024))
    assert LONG_NAME in [row["state"] for row in found]
    text = capped_output("profile", long_name, "--by=container")
    assert len(text) < 100_000 and "node-0/beginx" in text and "x…x" in text and "xend\n" in text
    assert_draws(long_name)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_long_name_in_every_row_is_not_held_for_all_of_them(tmp_path, form):
    n_rows = 300
    trace = write(tmp_path / "run.paje", paje(f"CreateContainer 0 c N 0 {'x' * 2 * MB}\n" + "".join(
        f"CreateContainer 0 r{n} R c r{n}\nSetState {n} S r{n} work\n" for n in range(n_rows))))
    table = tmp_path / "table"
    with table.open("w") as out:
        result = capped("profile", trace, "--by=container", "--format", form, stdout=out)
    assert result.returncode == 0, result.stderr[-1000:]
    assert table.stat().st_size // (2 * MB) == n_rows
    table.unlink()


def test_a_million_containers(tmp_path):
    ranks = range(1_000_000)
    head, line = paje(""), paje("CreateContainer 0 {0} R n0 {0}\nSetState 0 S {0} x")
    trace = write(tmp_path / "run.paje", paje("NewEvent 1 E a end") +
                  "".join(map(line[len(head):].replace("{0}", "r{0}").format, ranks)))
    caps = {"megabytes": 1024, "seconds": 20}
    [row] = json.loads(capped_output("profile", trace, "--format=json", **caps))
    assert (row["calls"], row["exclusive"]) == (len(ranks), len(ranks))
    assert_draws(trace, **caps)


@pytest.mark.parametrize("symbol", [
    pytest.param("_Z1f1a1pIS_S_E" + "".join(f"S0_IS{c}_S{c}_E" for c in
                                            "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"), id="doubling"),
    pytest.param("_Z1f" + "P" * 9000 + "i", id="nested")])
def test_a_symbol_that_has_no_end_stays_as_it_is(tmp_path, symbol):
    trace = write(tmp_path / "run.paje", paje(f"PushState 0 S a {symbol}\nPopState 1 S a"))
    assert symbol in capped_output("profile", trace, megabytes=64, seconds=2)
