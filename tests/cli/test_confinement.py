"""A trace's parts lead to nothing outside its folder, and none makes a load wait."""
import os

import pytest
from harness import SMALL_RUN, assert_refused, generate, output, paje, problems, run, write


@pytest.fixture
def prv(tmp_path):
    (tmp_path / "run").mkdir()
    return generate(tmp_path / "run", "--format=paraver", "--ranks=2", "--records=400",
                    name="run.prv")[0]


def move_and_link(path, folder):
    folder.mkdir(exist_ok=True)
    path.symlink_to(path.rename(folder / path.name))


def kinds(trace):
    return {problem["kind"] for problem in problems(trace)}


@pytest.mark.parametrize("ending", ["pcf", "row"])
def test_a_companion_outside_is_not_read(prv, tmp_path, ending):
    move_and_link(prv.with_suffix("." + ending), tmp_path / "run-2")
    linked = run("dump", prv)
    assert f"run.{ending}” lies outside" in linked.stderr
    prv.with_suffix("." + ending).unlink()
    assert linked.stdout == output("dump", prv)


@pytest.mark.parametrize("name, kind", [
    ("run.def", None), ("run", None), ("run/1.evt", "part_outside_folder"),
    ("run/1.def", "part_outside_folder")])
def test_a_part_of_an_archive_outside_is_not_read(otf2_archive, tmp_path, name, kind):
    part = otf2_archive.parent / name
    move_and_link(part, tmp_path / "elsewhere")
    linked = run("dump", otf2_archive)
    assert f"{part.name}” lies outside" in linked.stderr
    if kind is None:
        assert_refused(linked, 1)
    else:
        assert kind in kinds(otf2_archive)
        part.unlink()
        assert linked.stdout == output("dump", otf2_archive)


def test_links_within_the_folder_are_followed(prv, otf2_archive):
    for trace, names in [(prv, ["run.pcf"]), (otf2_archive, ["run.def", "run/1.evt"])]:
        expected = output("dump", trace)
        for name in names:
            move_and_link(trace.parent / name, trace.parent / "store")
        assert (output("dump", trace), kinds(trace)) == (expected, set())


def test_a_folder_of_links_to_one_trace_opens_it(prv, otf2_archive, tmp_path):
    (tmp_path / "paje").mkdir()
    write(tmp_path / "paje/part.ept", paje(SMALL_RUN).removeprefix(paje("")))
    root = write(tmp_path / "paje/root.paje", paje("TraceFile b R part.ept"))
    for trace in (prv, otf2_archive, root):
        links = tmp_path / ("links" + trace.suffix)
        links.mkdir()
        for part in trace.parent.iterdir():
            (links / part.name).symlink_to(part)
        assert output("dump", links / trace.name) == output("dump", trace)
        assert not kinds(links / trace.name)


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to("/dev/zero"),
                                  lambda path: path.symlink_to(path.name)],
                         ids=["pipe", "folder", "device", "loop"])
def test_a_part_that_is_no_file_is_reported(prv, otf2_archive, tmp_path, make):
    parts = [(prv, "run.pcf", 0), (prv, "run.prv", 1), (otf2_archive, "run.otf2", 1),
             (otf2_archive, "run.def", 1), (otf2_archive, "run/1.def", 0),
             (otf2_archive, "run/1.evt", 0)]
    for trace, name, status in parts:
        part = trace.parent / name
        kept = part.rename(tmp_path / "kept")
        make(part)
        for options in [(), ("--index", tmp_path / "index")]:
            result = run("info", trace, *options)
            assert result.returncode == status and result.stderr, name
        part.rmdir() if make is os.mkdir else part.unlink()
        kept.rename(part)


def test_an_index_knows_nothing_of_files_outside(prv, tmp_path):
    """Were the file hashed or measured, a change to it would make the index stale."""
    move_and_link(prv.with_suffix(".row"), tmp_path / "elsewhere")
    index = tmp_path / "index"
    output("index", prv, "--index", index)
    built = index.stat().st_ino
    write(tmp_path / "elsewhere/run.row", "changed")
    output("info", prv, "--index", index)
    assert index.stat().st_ino == built


def test_no_plugin_is_taken_from_the_traces_folder(small):
    for name in ["evil.so", "readers/evil.so", "cli/render.so"]:
        (small.parent / name).parent.mkdir(exist_ok=True)
        write(small.parent / name, "no module")
    result = run("render", small.name, "-o", "a.svg", cwd=small.parent,
                 env={"LOOMVIEW_READER_PATH": ":"})
    assert (result.returncode, result.stderr) == (0, "")
