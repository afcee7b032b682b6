"""Damaged archives, odd names and many locations."""
import os
import resource
import shutil
import subprocess

import pytest
from archives import A, CHUNK, Archive, complaints
from harness import assert_refused, run, table

CALLS = 30_000
HEADER = 18
EVENT = 12  # a timestamp, and an Enter or Leave


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("whole") / "archive")
    archive.write(0, *[(time + 1, "Leave" if time % 2 else "Enter", A)
                       for time in range(2 * CALLS)])
    archive.write(1, (1, "Enter", A), (2, "MpiCollectiveBegin"), (3, "Leave", A))
    return archive.close().parent


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "archive")


def damage(path, size):
    if size is None:
        path.unlink()
    else:
        os.truncate(path, size if size >= 0 else path.stat().st_size + size)


@pytest.mark.parametrize("name, size, word", [
    ("run.otf2", 0, "empty"), ("run.otf2", 20, "cut"), ("run.def", None, "missing"),
    ("run.def", 0, "empty"), ("run.def", -9, "cut")])
def test_refused(folder, name, size, word):
    damage(folder / name, size)
    assert_refused(run("info", folder / "run.otf2"), 1, name, word)


@pytest.mark.parametrize("name, size, kind, calls", [
    ("0.evt", None, "missing_location", 1), ("0.evt", 0, "missing_location", 1),
    ("0.evt", 5, "cut_event_file", 1), ("0.evt", HEADER + 20 * EVENT + 11, "cut_event_file", 11),
    ("0.evt", -2, "cut_event_file", CALLS + 1), ("0.evt", -2 - 20 * EVENT, "cut_event_file",
                                                 CALLS - 9),
    ("0.def", None, "missing_local_definitions", CALLS + 1),
    ("0.def", 0, "missing_local_definitions", CALLS + 1),
    ("0.def", -1, "damaged_local_definitions", CALLS + 1)])
def test_what_is_whole_is_kept(folder, name, size, kind, calls):
    damage(folder / "run" / name, size)
    assert complaints(folder) == {kind: "run/" + name}
    assert table("info", folder)["states"] == calls


@pytest.mark.parametrize("extra", [0, 1, HEADER, HEADER + 5])
def test_cut_where_a_chunk_begins(folder, extra):
    path = folder / "run/0.evt"
    n_events = int.from_bytes(path.read_bytes()[10:HEADER], "little")
    damage(path, CHUNK + extra)
    assert complaints(folder) == {"cut_event_file": "run/0.evt"}
    assert table("info", folder)["states"] == (n_events + 1) // 2 + 1


def test_a_cut_that_looks_whole(folder):
    path = folder / "run/0.evt"
    path.write_bytes(path.read_bytes()[:CHUNK + HEADER + 10 * EVENT + 1] + b"\2\1")
    assert complaints(folder) == {"damaged_event_file": "run/0.evt"}


def patch(path, offset, byte):
    content = bytearray(path.read_bytes())
    content[offset] = byte
    path.write_bytes(content)


def test_unknown_record(folder):
    patch(folder / "run/1.evt", HEADER + EVENT + 9, 200)
    assert complaints(folder) == {"unknown_records": "run/1.evt"}
    assert table("info", folder)["states"] == CALLS + 1


def test_sion(folder):
    patch(folder / "run.otf2", 28, 2)
    assert_refused(run("info", folder), 1, "SION")


@pytest.mark.parametrize("name", ["RUN.OTF2", "run.OTF2", "other.otf2", "anchor"])
def test_any_anchor_name(folder, name):
    (folder / "run.otf2").rename(folder / name)
    assert table("info", folder / name)["states"] == table("info", folder)["states"] == CALLS + 1


@pytest.mark.parametrize("name", ["run.def", "run/0.evt"])
def test_a_part_opens_the_whole(original, name):
    assert table("info", original / name)["states"] == CALLS + 1


def test_many_locations_need_few_descriptors(tmp_path):
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--format=otf2", "--shape=many",
                    "--ranks=10000", "-o", tmp_path / "run.otf2"], check=True)
    info = table("info", tmp_path / "run.otf2",
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)))
    assert info["containers"] > 10_000 and info["messages"] >= 10_000 and not info["problems"]
