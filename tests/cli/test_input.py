"""Files as they come: damaged, saved another way, compressed, large, or spread over several."""
import bz2
import gzip
import lzma
import os
import random
import shutil
import subprocess
import zlib
from decimal import Decimal as D

import pytest
from harness import (assert_refused, generate, output, paje, problems, records, run, states,
                     table, write)


def zstd(data):
    if not shutil.which("zstd"):
        pytest.skip("zstd is not installed")
    return subprocess.check_output(["zstd", "-c"], input=data)


PACKERS = {"gz": gzip.compress, "xz": lambda data: lzma.compress(data, preset=0),
           "bz2": lambda data: bz2.compress(data, 1), "zst": zstd}
EMPTY_GZIP = gzip.compress(b"")
RESAVINGS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "empty lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n \t\n"),
    "no last newline": lambda data: data.rstrip(b"\n"),
    **PACKERS,
}


def sorted_dump(trace, **options):
    result = run("dump", trace, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return sorted(result.stdout.splitlines())


@pytest.mark.parametrize("command", ["info", "dump", "profile"])
@pytest.mark.parametrize("content", [
    b"", b"\n\n", b"Dear reader,\nthis is a letter.\n", b"State,Capital\nOhio,Columbus\n",
    random.Random(1).randbytes(5000), EMPTY_GZIP, gzip.compress(b"hello\n")],
    ids=["empty", "blank", "prose", "csv", "binary", "empty gzip", "prose gzip"])
def test_what_is_no_trace_gets_one_message(tmp_path, command, content):
    reason = "is empty" if content in (b"", EMPTY_GZIP) else "is not a trace"
    assert_refused(run(command, write(tmp_path / "odd.paje", content)), 1, "odd.paje", reason)


def test_line_ends_of_cr_alone_are_refused(small):
    for text in [output("dump", small), small.read_text()]:
        assert_refused(run("info", write(small, text.replace("\n", "\r"))), 1, "CR")


def test_what_cannot_be_opened_gets_one_message(tmp_path):
    (tmp_path / "loop.paje").symlink_to("loop.paje")
    (tmp_path / "bare").mkdir()
    for name in ["missing.paje", "loop.paje", "bare"]:
        assert_refused(run("info", tmp_path / name), 1, name)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_a_forbidden_file_gets_one_message(small):
    small.chmod(0)
    assert_refused(run("info", small), 1, small.name, "Permission denied")


@pytest.mark.parametrize("damage", [
    "PushState soon S a work", "PushState 1", "99 1 S a work", "PushState 1 S nobody work",
    "PushState 1 nothing a work", "SetVariable 1 V a much", "PushState 1e40 S a work",
    "PushState nan S a work", "\x01\x02 \x1b[31m"])
def test_a_damaged_record_is_reported_and_the_rest_loads(small, damage):
    lines = small.read_text().splitlines(keepends=True)
    place = len(lines) - 12
    lines.insert(place, records(damage))
    damaged = write(small.with_name("damaged.paje"), "".join(lines))
    result = run("dump", damaged)
    assert result.returncode == 0
    assert sorted(result.stdout.splitlines()) == sorted_dump(small)
    [message] = result.stderr.splitlines()
    assert f"damaged.paje:{place + 1}: " in message and message.isprintable()
    [problem] = problems(damaged)
    assert problem["count"] == 1 and problem["first"].endswith(f"damaged.paje:{place + 1}")


@pytest.mark.parametrize("is_dump", [False, True], ids=["paje", "pjdump"])
@pytest.mark.parametrize("resaving", RESAVINGS)
def test_another_saving_gives_the_clean_result(small, resaving, is_dump):
    clean = write(small.with_name("small.pjdump"), output("dump", small)) if is_dump else small
    resaved = write(small.with_name("RESAVED.TRACE"), RESAVINGS[resaving](clean.read_bytes()))
    assert sorted_dump(resaved) == sorted_dump(clean) == sorted_dump(small)


def test_a_nul_in_the_first_comment_does_not_hide_the_format(small):
    odd = write(small.with_name("odd.paje"), b"# made by\0\n" + small.read_bytes())
    assert sorted_dump(odd) == sorted_dump(small)


def test_a_folder_stands_for_its_one_trace(small):
    expected = sorted_dump(small)
    small.rename(small.with_name("RUN.PAJE"))
    assert sorted_dump(small.parent) == expected


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("large"), "--shape=holdout", "--records=4e5")


@pytest.mark.parametrize("packer", PACKERS)
def test_a_compressed_file_cut_short_keeps_its_beginning(large, tmp_path, packer):
    plain = large[0].read_bytes()[:2_000_000].rpartition(b"\n")[0] + b"\n"
    whole = table("info", write(tmp_path / "whole.paje", plain))
    packed = PACKERS[packer](plain)
    assert table("profile", write(tmp_path / "packed", packed)) == table(
        "profile", tmp_path / "whole.paje")
    cut = table("info", write(tmp_path / f"cut.paje.{packer}", packed[:len(packed) * 3 // 4]))
    assert whole["states"] / 2 < cut["states"] < whole["states"]
    assert {p["kind"] for p in cut["problems"]} - {p["kind"] for p in whole["problems"]}


@pytest.fixture(scope="module")
def numbered():
    """Each line after the head is one event, and packs badly enough to fill many blocks."""
    chance = random.Random(1)
    return (paje("") + "".join(records(f"NewEvent {i} E a v{chance.randrange(5000)}")
                               for i in range(40_000))).encode()


def unpack_cut(packer, data):
    if packer == "zst":
        return subprocess.run(["zstd", "-dc"], input=data, capture_output=True).stdout
    if packer == "gz":
        return zlib.decompressobj(31).decompress(data)
    unpacker = bz2.BZ2Decompressor() if packer == "bz2" else lzma.LZMADecompressor()
    text = unpacker.decompress(data)
    while not unpacker.eof and (more := unpacker.decompress(b"")):
        text += more
    return text


def xz_in_blocks(data):
    return subprocess.check_output(["xz", "-0", "-T2", "--block-size=100k"], input=data)


def events_and_problems(tmp_path, content):
    info = table("info", write(tmp_path / "run.paje", content))
    return info["events"], [problem["kind"] for problem in info["problems"]]


@pytest.mark.parametrize("packer", [*PACKERS, "xz in blocks"])
def test_a_cut_compressed_file_keeps_every_whole_line(numbered, tmp_path, packer):
    packed = PACKERS.get(packer, xz_in_blocks)(numbered)
    n_head_lines = paje("").count("\n")
    assert events_and_problems(tmp_path, packed[:-1]) == (40_000, ["file_cut_short"])
    for size in random.Random(2).sample(range(len(packed) // 2, len(packed)), 5):
        n_events, kinds = events_and_problems(tmp_path, packed[:size])
        assert kinds == ["file_cut_short"]
        n_lines = unpack_cut(packer, packed[:size]).count(b"\n") - n_head_lines
        # The zstd program holds its last buffer back.
        assert n_events >= n_lines if packer == "zst" else n_events == n_lines


@pytest.mark.parametrize("packer", PACKERS)
def test_joined_streams_are_one_file(numbered, tmp_path, packer):
    joined = b"".join(map(PACKERS[packer], [numbered[:2], b"", numbered[2:9999], numbered[9999:]]))
    assert events_and_problems(tmp_path, joined) == (40_000, [])
    assert events_and_problems(tmp_path, joined + bytes(100_000)) == (40_000, [])
    assert events_and_problems(tmp_path, joined + b"other bytes") == (40_000, ["file_cut_short"])


@pytest.mark.parametrize("packer", PACKERS)
def test_damage_in_a_compressed_file_is_reported(numbered, tmp_path, packer):
    packed = bytearray(PACKERS[packer](numbered))
    packed[len(packed) * 3 // 4] ^= 0x55
    n_events, kinds = events_and_problems(tmp_path, bytes(packed))
    assert n_events > 15_000 and "file_cut_short" in kinds


def test_zstd_may_start_with_a_frame_to_be_skipped(numbered, tmp_path):
    skipped = bytes.fromhex("502a4d18 04000000 01020304")
    assert events_and_problems(tmp_path, skipped + zstd(numbered)) == (40_000, [])


def test_threads_do_not_change_the_result(large, tmp_path):
    lines = large[0].read_bytes().splitlines(keepends=True)
    for place in [300_000, 200_000]:
        lines.insert(place, b"9999 damaged\n")
    trace = write(tmp_path / "run.paje", b"".join(lines))
    one, two, seven = ([sorted(output("dump", trace, env=env).splitlines()),
                        table("info", trace, env=env),
                        output("profile", trace, "--by=container", "--format=csv", env=env),
                        output("profile", trace, "--by=path", "--format=csv", env=env)]
                       for env in ({"LOOMVIEW_THREADS": n} for n in "127"))
    is_same = one == two == seven  # too large for pytest to explain
    assert is_same
    assert one[1]["states"] == large[1]["states"]
    assert [(p["count"], p["first"].split(":")[-1]) for p in one[1]["problems"]] == [(2, "200001")]


PART = records("PushState 1 S b included\nPopState 2 S b")
OWN = "PushState 0 S a own\nPopState 3 S a\n"


def state_names(trace):
    return [row[1] for row in states(trace)]


def test_included_files_are_read_once(tmp_path):
    (tmp_path / "parts").mkdir()
    write(tmp_path / "parts/b.ept",
          PART + records("TraceFile b R parts/b.ept\nTraceFile b R root.paje"))
    root = write(tmp_path / "root.paje",
                 paje(OWN + "TraceFile b R parts/b.ept\nTraceFile b R ./parts/../parts/b.ept"))
    assert state_names(root) == ["own", "included"]


@pytest.mark.parametrize("name", ["../outside.ept", "{}/outside.ept", "link.ept", "up/outside.ept",
                                  "../run-2/beside.ept", "missing.ept", ".", "pipe"])
def test_only_files_within_the_folder_are_included(tmp_path, name):
    folder = tmp_path / "run"
    folder.mkdir()
    (tmp_path / "run-2").mkdir()
    write(tmp_path / "run-2/beside.ept", PART)
    (folder / "link.ept").symlink_to(write(tmp_path / "outside.ept", PART))
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    root = write(folder / "root.paje", paje(OWN + "TraceFile b R " + name.format(tmp_path)))
    assert state_names(root) == ["own"]
    assert len(problems(root)) == 1


def test_damage_in_an_included_file_names_that_file(tmp_path):
    write(tmp_path / "b.ept", PART + "99 damaged\n")
    [problem] = problems(write(tmp_path / "root.paje", paje(OWN + "TraceFile b R b.ept")))
    assert problem["first"].endswith("b.ept:3")


@pytest.mark.parametrize("unit, seconds", [("s", 1), ("ms", D("1e-3")), ("us", D("1e-6")),
                                           ("ns", D("1e-9"))])
def test_the_time_unit_scales_all_but_the_dump(tmp_path, unit, seconds):
    trace = write(tmp_path / "run.paje", paje(OWN))
    info = table("info", trace, "--time-unit", unit)
    assert (info["time_unit"], info["duration"]) == (unit, 3 * seconds)
    [row] = table("profile", trace, "--time-unit", unit, "--from", f"1{unit}")
    assert row["max"] == 2 * seconds
    assert states(trace, "--time-unit", unit) == [("rank-0", "own", 0, 3, 0)]


def test_a_trace_without_states_gives_empty_tables(tmp_path):
    trace = write(tmp_path / "run.paje", paje(""))
    assert table("profile", trace, "--from=0%", "--to=100%") == []
    assert output("profile", trace, "--format=csv").count("\n") == 1


def test_one_huge_time_does_not_round_the_others(tmp_path):
    trace = write(tmp_path / "t.paje", paje(
        "PushState 0.000125 S a work\nPushState 1e15 S a wrong\nPopState 0.000375 S a"))
    assert [row[1:4] for row in states(trace)] == [
        ("work", D("0.000125"), D("0.000375"))]
    assert [problem["kind"] for problem in problems(trace)] == ["bad_time"]


def test_containers_of_a_dump_come_in_natural_order(tmp_path):
    rows = "".join(f"Container, 0, Rank, 0, 1, 1, rank{n}\n" for n in (10, 2, 1))
    listed = output("dump", write(tmp_path / "t.pjdump", rows)).splitlines()
    assert [row.split(", ")[-1] for row in listed] == ["0", "rank1", "rank2", "rank10"]
