"""What stands out in the overview by default, and that its blocks are exact."""
import os
from collections import Counter
from pathlib import Path

import pytest
from harness import generate, output, paje, run, table, write


def plan(path, n_ranks, calls_of):
    """Ranks of 60 steps of a second. `calls_of(rank, step)` gives (state, begin, end) in one."""
    lines = [f"CreateContainer 0 r{rank} R n0 r{rank}" for rank in range(n_ranks)]
    for step in range(60):
        for rank in range(n_ranks):
            for state, begin, end in calls_of(rank, step):
                lines += [f"PushState {step + begin} S r{rank} {state}",
                          f"PopState {step + end} S r{rank}"]
    return write(path / "plan.paje", paje("\n".join(lines)))


def summary(rows):
    return [(row["members"], row["from"], row["to"], row["state"]) for row in rows]


def ranks_of(row):
    for span in row["members"].split(", "):
        ends = [int(name.removeprefix("rank-")) for name in span.split(" – ")]
        yield from range(ends[0], ends[-1] + 1)


@pytest.mark.parametrize("name, rank", [("halo40.paje", "rank-37"), ("smpi_plain.trace", "rank-5"),
                                        ("smpi_computing.trace", "rank-5")])
def test_the_slow_rank_of_a_real_run_comes_first(name, rank):
    trace = Path(os.environ.get("LOOMVIEW_SHARED", "")) / "traces" / "paje" / name
    if not trace.exists():
        pytest.skip("the shared traces are absent")
    assert table("overview", trace)[0]["container"] == rank


@pytest.mark.parametrize("shape, ranks, slow, factor", [
    ("ring", 16, 15, 2), ("ring", 200, 66, 1.15), ("ring", 200, 0, 0.5), ("few", 4, 1, 1.15),
    ("many", 3000, 2999, 2), ("many", 3000, 1234, 1.2), ("overlap", 64, 21, 1.15),
    ("deep", 32, 31, 2), ("bursts", 16, 5, 1.5), ("alltoall", 100, 33, 1.5),
    ("deep", 64, 5, 0.5), ("names", 64, 63, 1.15)])
def test_a_planted_rank_comes_first(tmp_path, shape, ranks, slow, factor):
    trace, _ = generate(tmp_path, "--records=3e5", f"--shape={shape}", f"--ranks={ranks}",
                        f"--slow-rank={slow}", f"--slow-factor={factor}")
    rows = table("overview", trace)
    assert rows[0]["container"].endswith(f"/rank-{slow}")
    assert len(rows) <= 40


def test_a_uniform_run_has_few_blocks(tmp_path):
    trace, _ = generate(tmp_path, "--ranks=300", "--records=6e5")
    rows = table("overview", trace)
    assert len(rows) <= 3
    assert {row["rows"] for row in rows} == {300}


def test_work_that_is_only_gaps_counts(tmp_path):
    trace = plan(tmp_path, 50, lambda rank, step: [("MPI_Recv", 0.9 if rank == 7 else 0.6, 1)])
    rows = table("overview", trace)
    assert summary(rows) == [("r7", 0, 60, ""), ("r0 – r6, r8 – r49", 0, 60, "")]
    assert [float(row["share"]) for row in rows] == [0.9, 0.6]
    assert "empty state" in run("overview", trace).stderr


def test_an_odd_phase_stands_out(tmp_path):
    trace = plan(tmp_path, 50, lambda rank, step: [("write" if step // 2 == 11 else "work", 0, 1)])
    assert summary(table("overview", trace)) == [
        ("r0 – r49", 24, 60, "work"), ("r0 – r49", 0, 22, "work"), ("r0 – r49", 22, 24, "write")]


def test_a_row_that_is_odd_only_in_its_timing_stands_out(tmp_path):
    trace = plan(tmp_path, 300, lambda rank, step: [
        ("write" if step // 2 == (20 if rank == 123 else 5) else "work", 0, 1)])
    assert ("r123", 40, 42, "write") in summary(table("overview", trace))


def test_rows_that_stand_out_together_share_a_block(tmp_path):
    trace = plan(tmp_path, 300, lambda rank, step: [("work", 0, 1 if rank // 8 == 3 else 0.9)])
    assert summary(table("overview", trace))[0] == ("r24 – r31", 0, 60, "work")


def test_alternating_kinds_of_rows_are_parted(tmp_path):
    trace = plan(tmp_path, 20, lambda rank, step: [("wait" if rank % 2 else "work", 0, 1)])
    assert summary(table("overview", trace)) == [("r0, r2, r4, r6, +6", 0, 60, "work"),
                                                 ("r1, r3, r5, r7, +6", 0, 60, "wait")]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("run"), "--ranks=300", "--records=3e5",
                    "--slow-rank=9")[0]


def test_each_step_of_detail_gives_more_blocks(varied):
    counts = [len(table("overview", varied, f"--detail={step / 10}")) for step in range(11)]
    assert counts[0] == 1 < counts[1] <= 10
    assert all(fewer < more <= 6 * fewer for fewer, more in zip(counts[1:], counts[2:]))


@pytest.mark.parametrize("detail", [[], ["--detail=0.6"]])
def test_blocks_cover_the_range_once_and_are_exact(varied, detail):
    rows = table("overview", varied, "--from=13%", "--to=92%", "--all-members", *detail)
    covered = Counter()
    for row in rows:
        assert len(list(ranks_of(row))) == row["rows"]
        covered.update(dict.fromkeys(ranks_of(row), row["to"] - row["from"]))
    length = max(row["to"] for row in rows) - min(row["from"] for row in rows)
    assert covered == dict.fromkeys(range(300), length)
    for row in rows[::len(rows) // 4 + 1]:
        longest = table("profile", varied, f"--from={row['from']}", f"--to={row['to']}",
                        *(f"--containers=rank-{rank}" for rank in ranks_of(row)))[0]
        if row["state"]:
            assert row["state"] == longest["state"]
            assert float(row["share"]) == pytest.approx(
                float(longest["exclusive"] / (row["to"] - row["from"]) / row["rows"]), abs=1e-9)


def test_threads_make_no_difference(varied):
    assert len({output("overview", varied, "--detail=0.7", env={"LOOMVIEW_THREADS": threads})
                for threads in ("1", "5")}) == 1


@pytest.mark.parametrize("view", ["activity", "overview"])
@pytest.mark.parametrize("scope", [[], ["--containers=rank-9"], ["--from=1ms", "--to=1.000003ms"]])
def test_figures_are_drawn(varied, tmp_path, view, scope):
    output("render", varied, "--view", view, "-o", tmp_path / "figure.png", *scope)
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
