"""What is past a limit, declares huge counts or unpacks without end is refused at once."""
import bz2
import gzip
import json
import lzma
import os
import shutil
import struct
import subprocess
import zlib

import pytest
from caps import MB, capped, capped_output
from harness import SMALL_RUN, assert_refused, paje, records, write

PAJE = paje(SMALL_RUN).encode()
PRV = b"#Paraver (01/02/2024 at 10:30):100_ns:1(1):1:1(1:1)\n1:1:1:1:1:0:100:1\n"
DUMP = b"Container, 0, 0, 0, 1, 1, 0\nContainer, 0, Rank, 0, 1, 1, a\n"
ENDLESS = "times its size"
LONG_LINE = "longer than the limit of 64 MB"


def zstd(data):
    if not shutil.which("zstd"):
        pytest.skip("zstd is not installed")
    return subprocess.check_output(["zstd", "-c"], input=data)


PACKERS = {"gzip": gzip.compress, "xz": lambda data: lzma.compress(data, preset=1), "zstd": zstd,
           "bzip2": bz2.compress}


def endless(path, head, unit, packer="gzip"):
    """A file that unpacks to 16 GB."""
    pack = PACKERS[packer]
    return write(path, pack(head) + pack(unit * (8 * MB // len(unit))) * 2048)


def info(trace, **caps):
    return json.loads(capped_output("info", trace, "--format=json", **caps))


def record(text):
    return records(text).encode()


@pytest.mark.parametrize("head, unit, reason", [
    pytest.param(PAJE, b"\0", LONG_LINE, id="zeros"),
    pytest.param(PAJE, b"x", LONG_LINE, id="one line"),
    pytest.param(PAJE, b"\n", ENDLESS, id="empty lines"),
    pytest.param(PAJE, b"# a comment\n", ENDLESS, id="comments"),
    pytest.param(PAJE, b"#" * MB + b"\n", ENDLESS, id="long comments"),
    pytest.param(PAJE, record("SetState 11 S a x"), ENDLESS, id="states"),
    pytest.param(PAJE, record("PushState 11 S a x"), "1000000 calls on one stack", id="calls"),
    pytest.param(PAJE, record("StartLink 11 L 0 m a k"), ENDLESS, id="sends"),
    pytest.param(PAJE, record("DefineStateType T R T"), "1000000 types", id="types"),
    pytest.param(PAJE, record("DefineEntityValue v S v"), ENDLESS, id="values"),
    pytest.param(DUMP, b"Event, a, E, 1, x\n", ENDLESS, id="dump"),
    pytest.param(PRV, b"2:1:1:1:1:5:7:1\n", ENDLESS, id="Paraver events"),
    pytest.param(PRV, b"\n", ENDLESS, id="Paraver empty lines"),
    pytest.param(b"#Paraver (", b"x", LONG_LINE, id="Paraver header")])
def test_a_file_that_unpacks_without_end(tmp_path, head, unit, reason):
    assert_refused(capped("info", endless(tmp_path / "run.gz", head, unit)), 1, "run.gz", reason)


@pytest.mark.parametrize("packer", ["xz", "zstd", "bzip2"])
def test_each_packing_has_its_end(tmp_path, cache, packer):
    trace = endless(tmp_path / "run", PAJE, b"\n", packer)
    assert_refused(capped("info", trace), 1, ENDLESS)
    assert not [path for path in cache.parent.rglob("*") if path.is_file()]


def test_an_included_file_without_end(tmp_path):
    endless(tmp_path / "part.gz", b"", b"\n")
    trace = write(tmp_path / "run.paje", paje("TraceFile a R part.gz"))
    assert_refused(capped("info", trace), 1, "part.gz", ENDLESS)


def test_included_files_share_one_limit(tmp_path):
    part, numbers = gzip.compress(b"\n" * 1_500_000), range(2000)
    for number in numbers:
        write(tmp_path / f"{number}.gz", part)
    trace = write(tmp_path / "run.paje", paje("".join(f"TraceFile a R {n}.gz\n" for n in numbers)))
    assert_refused(capped("info", trace), 1, "“" + str(tmp_path / "1.gz"), ENDLESS)


@pytest.mark.parametrize("name, head, unit, reason", [
    ("run.pcf.gz", b"", b"\0", "limit of 128 MB"),
    ("run.pcf.gz", b"", b"EVENT_TYPE\n", ENDLESS),
    ("run.row.gz", b"LEVEL THREAD SIZE 1\n", b"\n", ENDLESS)])
def test_a_companion_without_end(tmp_path, name, head, unit, reason):
    endless(tmp_path / name, head, unit)
    assert_refused(capped("info", write(tmp_path / "run.prv", PRV)), 1, name, reason)


@pytest.mark.parametrize("packer", ["gzip", "xz", "zstd"])
def test_a_trace_that_packs_very_well_opens(tmp_path, packer):
    n_lines, line = 30_000, records("SetState {} S a " + "std::vector<int>::" * 60)
    text = (paje("") + "".join(map(line.format, range(n_lines)))).encode()
    trace = write(tmp_path / "run", PACKERS[packer](text))
    assert len(text) > 100 * trace.stat().st_size
    assert info(trace)["states"] == n_lines


def xz_with_window(data, code):
    packed = bytearray(lzma.compress(data))
    packed[16] = code
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    return bytes(packed)


def zstd_with_window(data, log):
    last_raw_block = (len(data) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\0" + bytes([log - 10 << 3]) + last_raw_block + data


@pytest.mark.parametrize("pack, modest, huge", [(xz_with_window, 30, 40),
                                                (zstd_with_window, 28, 41)])
def test_a_huge_window(tmp_path, pack, modest, huge):
    assert info(write(tmp_path / "modest", pack(PAJE, modest)))["states"] == 5
    assert_refused(capped("info", write(tmp_path / "huge", pack(PAJE, huge))), 1, "limit of 2 GB")


def test_a_line_past_the_limit(tmp_path):
    trace = write(tmp_path / "run.paje", PAJE + b"#" * 65 * MB + b"\n")
    assert_refused(capped("info", trace), 1, f"Line {len(PAJE.splitlines()) + 1} ", LONG_LINE)


def test_a_tail_of_zeros_is_only_damage(small):
    os.truncate(small, 10_000 * MB)
    found = info(small)
    assert (found["states"], found["problems"][0]["kind"]) == (5, "file_cut_short")


@pytest.mark.parametrize("objects", [
    "4000000000(1):1:1(1:1)", "1(1):4000000000:1(1:1)", "1(1):1:4000000000(1:1)",
    "1(1):1:1(4000000000:1)", f"1(1):1:1({2**64 + 1}:1)", "1(1):1:2(2000000:1,1:1)"])
def test_a_paraver_header_with_huge_counts(tmp_path, objects):
    trace = write(tmp_path / "run.prv", f"#Paraver (01/02/2024 at 10:30):100_ns:{objects}\n")
    assert_refused(capped("info", trace, megabytes=64), 1, "limit of 2000000")


def test_other_paraver_counts_take_no_memory(tmp_path):
    write(tmp_path / "run.row", "LEVEL THREAD SIZE 4000000000\na\n")
    write(tmp_path / "run.pcf", "STATES\n4000000000 x\nEVENT_TYPE\n0 4000000000 y\n")
    trace = write(tmp_path / "run.prv", PRV + b"c:1:1:4000000000:1\n")
    found = info(trace, megabytes=64)
    assert (found["containers"], len(found["problems"])) == (2, 1)


def test_communicators_that_multiply(tmp_path):
    n_tasks = 50_000
    trace = write(tmp_path / "run.prv", (
        f"#Paraver (01/02/2024 at 10:30):100_ns:1(1):1:{n_tasks}({','.join(['1:1'] * n_tasks)})\n"
        f"c:1:1:{n_tasks}:{':'.join(map(str, range(1, n_tasks + 1)))}\n" +
        "i:1:2:1:1:1:1\n" * 100_000))
    assert_refused(capped("info", trace), 1, "100000000 members")


def test_too_many_containers(tmp_path):
    trace = write(tmp_path / "run.paje", PAJE + record("CreateContainer 0 c N 0 c") * 4_000_000)
    assert_refused(capped("info", trace, megabytes=1024), 1, "4000000 containers")


def test_a_container_tree_too_deep(tmp_path):
    trace = write(tmp_path / "run.paje", PAJE + record("CreateContainer 0 a R a c") * 199_999)
    assert_refused(capped("info", trace), 1, "200000 levels of containers")


@pytest.mark.parametrize("separator", ";\t")
def test_a_dump_that_a_spreadsheet_saved_without_commas(tmp_path, separator):
    row = "State,rank-0,Region,0,1,1,0,solve\n".replace(",", separator)
    assert_refused(capped("info", write(tmp_path / "run.csv", row)), 1, "save it with commas")


def test_the_deepest_stack(tmp_path):
    call = record("PushState 11 S a x")
    assert info(write(tmp_path / "at.paje", PAJE + call * 1_000_000))["states"] == 1_000_005
    assert_refused(capped("info", write(tmp_path / "past.paje", PAJE + call * 1_000_001)), 1,
                   "1000000 calls on one stack")


def test_a_deep_paraver_stack_that_is_searched_for_each_record(tmp_path):
    calls, stray_leaves = b"2:1:1:1:1:5:60000019:1\n", b"2:1:1:1:1:5:60000018:0\n"
    deep = PRV + calls * 300_000
    assert info(write(tmp_path / "few.prv", deep + stray_leaves * 10))["states"] == 300_001
    assert_refused(capped("info", write(tmp_path / "many.prv", deep + stray_leaves * 300_000)), 1,
                   " 5000000 steps")


def test_a_path_of_too_much_text(tmp_path):
    trace = write(tmp_path / "run.paje", PAJE + record("DefineEntityValue long S " + "x" * MB) +
                  record("PushState 11 S a long") * 999)
    assert_refused(capped("profile", trace, "--by=path", "--format=csv"), 1, "256 MB of names")


def render_view(small, body, prologue="", size=None):
    view = write(small.with_suffix(".loomview"), prologue +
                 f'<loomview version="2"><trace relative="{small.name}"/>{body}</loomview>')
    if size:
        os.truncate(view, size)
    return capped("render", view, "-o", small.with_suffix(".png"), megabytes=256)


def test_a_view_with_entities(small):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    assert_refused(render_view(small, "&e12;", f'<!DOCTYPE loomview [<!ENTITY e0 "x">{entities}]>'),
                   1, "DOCTYPE")


def test_a_view_that_is_too_large(small):
    assert_refused(render_view(small, "", size=10_000 * MB), 1, "limit of 256 MB")


def test_a_view_of_too_many_runs(small):
    run = f'<compared><trace relative="{small.name}"/></compared>'
    assert_refused(render_view(small, run * 101), 1, "limit of 100 <compared>")


def test_a_palette_of_too_many_rules(small):
    palette = write(small.with_suffix(".xml"), '<loomview-palette version="1">' +
                    '<rule glob="*" rgb="#000000"/>' * 10_001 + "</loomview-palette>")
    result = capped("render", small, "--palette", palette, "-o", small.with_suffix(".png"))
    assert result.returncode in (1, 2) and "limit of 10000 <rule>" in result.stderr


@pytest.mark.parametrize("body", [
    pytest.param("<a>" * 100_000 + "</a>" * 100_000, id="deep"),
    pytest.param(f'<rows><container level="1" name="{"x" * 12 * MB}"/></rows>', id="long name"),
    pytest.param('<rows><container level="1" name="node-0" nth="4000000000"/></rows>', id="nth")])
def test_a_view_with_large_parts_opens(small, body):
    result = render_view(small, body)
    assert result.returncode == 0, result.stderr[-1000:]
