"""The call tree against brute force, and its flame graph against its table."""
import random
from decimal import Decimal as D

import pytest
from harness import dump, generate, output, paje, run, table, write
from PIL import Image
from test_profile import brute_force, calls_with_stacks

FIGURES = ["calls", "inclusive", "exclusive"]


def assert_is_a_sorted_tree(rows):
    stack = []
    for row in rows:
        depth = row["depth"]
        assert depth <= len(stack) + 1
        if depth <= len(stack) and (before := stack[depth - 1])["type"] == row["type"]:
            assert (-before["inclusive"], before["state"]) < (-row["inclusive"], row["state"])
        stack[depth - 1:] = [row]
        assert row["path"] == "/".join(each["state"] for each in stack)
        total = sum(top["inclusive"] for top in rows
                    if top["depth"] == 1 and top["type"] == row["type"])
        assert row["share"] == (pytest.approx(row["inclusive"] / total, abs=D("1e-6"))
                                if total else None)


@pytest.mark.parametrize("seed", range(3))
def test_ranges_of_tangled_stacks_equal_brute_force(tmp_path, seed):
    rng = random.Random(seed)
    depths, time, lines = dict.fromkeys(["S a", "S b", "P a"], 0), 0, []
    for _ in range(3000):
        time += rng.choice([0, 0, 1, 2, 50])
        track = rng.choice(list(depths))
        pushes = depths[track] == 0 or depths[track] < 5 and rng.random() < 0.5
        depths[track] += 1 if pushes else -1
        lines.append(f"PushState {time}e-6 {track} {rng.choice('fgh')}" if pushes
                     else f"PopState {time}e-6 {track}")
    trace = write(tmp_path / "tangle.paje", paje("\n".join(lines)))
    dumped = dump(trace)
    calls = list(calls_with_stacks(dumped["State"]))
    for _ in range(6):
        begin, end = sorted(rng.sample(sorted({call[3] for call in calls}), 2))
        rows = table("calltree", trace, f"--from={begin:f}", f"--to={end:f}")
        assert_is_a_sorted_tree(rows)
        expected, _ = brute_force(calls, begin, end, dumped["Container"][0][3], "path", {})
        assert {(row["type"], row["state"], row["path"]): [row[f] for f in FIGURES]
                for row in rows if row["calls"]} == {key: f[:3] for key, f in expected.items()}


@pytest.mark.parametrize("shape", ["deep", "names"])
def test_all_formats_give_one_tree(tmp_path, shape):
    trees = []
    for name, file in {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}.items():
        (tmp_path / name).mkdir()
        trace, truth = generate(tmp_path / name, "--records=2e4", "--ranks=4", "--format", name,
                                "--shape", shape, name=file)
        trees.append(table("calltree", trace, "--type=Region", "--from=13%", "--to=81%"))
    assert trees[0] and trees[0] == trees[1] == trees[2]
    assert sum(row["calls"] for row in table("calltree", trace, "--type=Region")) == sum(
        row["calls"] for row in truth["by_state"])


def test_a_call_of_no_length_keeps_a_caller_that_has_just_ended(tmp_path):
    trace = write(tmp_path / "edge.paje", paje("""
        PushState 0 S a main
        PushState 1 S a blink
        PopState 1 S a
        PopState 1 S a
        PushState 1 S a next
        PopState 2 S a"""))
    assert [(row["path"], row["calls"]) for row in table("calltree", trace, "--from=1")] == [
        ("next", 1), ("main", 0), ("main/blink", 1)]


def test_every_path_serves_as_a_root(tmp_path):
    trace = write(tmp_path / "slashes.paje", paje("""
        PushState 0 S a a
        PushState 1 S a b
        PushState 2 S a c=d
        PushState 0 S b a/b
        PushState 3 S b ab
        PopState 4 S b"""))
    rows = table("calltree", trace)
    assert len(rows) == 5
    for top in rows:
        assert table("calltree", trace, "--root", top["path"]) == [
            row for row in rows if f"{row['path']}/".startswith(f"{top['path']}/")]
    missing = run("calltree", trace, "--root=a/x", "--format=json")
    assert (missing.returncode, missing.stdout.strip()) == (0, "[]") and "a/x" in missing.stderr


def test_a_stack_100000_deep(tmp_path):
    depth = 100_000
    trace = write(tmp_path / "deep.paje",
                  paje("".join(f"PushState {i} S a f\n" for i in range(depth + 1))))
    rows = table("calltree", trace)
    assert [(row["depth"], row["inclusive"]) for row in rows] == [
        (i + 1, depth - i) for i in range(depth + 1)]
    assert (rows[999]["path"], rows[1000]["path"]) == ("/".join("f" * 1000), "")
    output("render", trace, "--view=calltree", "--root", "/".join("f" * 50_000), "-o",
           tmp_path / "deep.pdf")
    assert (tmp_path / "deep.pdf").stat().st_size < 2e6


@pytest.mark.parametrize("options, shares", [
    ("", [10 / 12, 5 / 12, 1 / 12]),
    ("--root=main/solve", [0, 1, 1 / 5]),
    ("--from=2.5 --to=8.5 --containers=rank-0", [1, 3.5 / 6, 0.5 / 6]),
])
def test_boxes_are_as_wide_as_their_time(small, options, shares):
    colors = {"main": "ff0000", "solve": "00ff00", "MPI_Send": "0000ff"}
    path = small.with_name("flames.png")
    output("render", small, "--view=calltree", "--type=Call", "--size=1000x300", "--no-legend",
           *(f"--color={name}=#{rgb}" for name, rgb in colors.items()), *options.split(),
           "-o", path)
    picture = Image.open(path).convert("RGB")
    lines = [list(picture.crop((0, y, 1000, y + 1)).getdata()) for y in range(300)]
    assert [max(line.count(tuple(bytes.fromhex(rgb))) for line in lines) / 990
            for rgb in colors.values()] == pytest.approx(shares, abs=0.01)
