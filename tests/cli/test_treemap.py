"""The treemap's table, against small cases and brute force over `dump`."""
import os
import random
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from harness import assert_refused, generate, paje, run, states, table, write

A, B = "node-0/rank-0", "node-1/rank-1"
FORMATS = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}


def values(trace, *options):
    return [(*list(row.values())[:2], float(row["value"]))
            for row in table("treemap", trace, *options)]


def test_sets_of_states(small):
    assert values(small) == [(A, "main", 0.5), (A, "solve", 0.4)]
    assert values(small, "--state=waiting") == [(B, "MPI_Recv", 0.2), (A, "MPI_Send", 0.1)]
    assert values(small, "--state=all", "--level=1", "--to=5") == [
        ("node-0", "solve", 0.6), ("node-0", "MPI_Send", 0.2), ("node-0", "main", 0.2),
        ("node-1", "MPI_Recv", 0.4)]
    assert values(small, "--state=all", "--root=node-1") == [(B, "MPI_Recv", 0.2)]
    assert values(small, "--state=all", "--root=node-0..node-1") == values(small, "--state=all")


def test_a_named_state_has_the_calls_within_it_once(small):
    assert values(small, "--state=solve") == [(A, "solve", 0.5)]
    assert values(small, "--state=solve", "--state=*Send") == [(A, "solve", 0.4),
                                                               (A, "MPI_Send", 0.1)]


def test_gaps_are_the_work_where_only_mpi_is_recorded(tmp_path):
    trace = write(tmp_path / "mpi.paje", paje("""PushState 0 S a MPI_Init
        PopState 1 S a
        PushState 8 S a MPI_Finalize
        PopState 10 S a"""))
    assert values(trace) == [(A, "", 0.7)]


def test_variables_weigh_their_means(tmp_path):
    trace = write(tmp_path / "platform.paje", paje("""SetVariable 0 V a 2
        SetVariable 4 V a 7
        SetVariable 8 V b 10
        SetVariable 10 V b 0"""))
    assert values(trace) == [(A, "Load", 5), (B, "Load", 2)]
    assert values(trace, "--variable=Load", "--from=2", "--to=6", "--level=1") == [
        ("node-0", "Load", 4.5)]


@pytest.mark.parametrize("option", ["--state", "--variable", "--root"])
def test_unknown_names_are_refused(small, option):
    result = run("treemap", small, option, "nonesuch")
    assert result.returncode != 0
    assert_refused(result, result.returncode, "nonesuch")


def test_ranges_agree_with_brute_force(tmp_path):
    trace, _ = generate(tmp_path, "--shape=holdout", "--ranks=20", "--records=2e4")
    calls = [call for call in states(trace) if call[1].startswith("MPI_")]
    chance = random.Random(7)
    for level in (1, 2) * 5:
        start, end = sorted(call[2] for call in chance.sample(calls, 2))
        times = Counter()
        for rank, name, begun, ended, _ in calls:
            node = f"node-{int(rank.split('-')[1]) // 8}"
            times[node if level == 1 else f"{node}/{rank}", name] += max(
                0, min(ended, end) - max(begun, start))
        found = table("treemap", trace, "--state=MPI_*", f"--level={level}", f"--from={start:f}",
                      f"--to={end:f}")
        assert {(row["container"], row["state"]): row["time"] for row in found} == dict(+times)
        for row in found:
            assert abs(row["value"] - row["time"] / (end - start)) < Decimal("1e-6")
        assert float(sum(row["share"] for row in found)) == pytest.approx(1, abs=1e-4)


def test_formats_agree_and_the_slow_rank_comes_first(tmp_path):
    results = []
    for name, file in FORMATS.items():
        (tmp_path / name).mkdir()
        trace, _ = generate(tmp_path / name, "--ranks=20", "--records=2e4", "--slow-rank=11",
                            "--format", name, name=file)
        assert "rank-11" in values(trace)[0][0]
        results.append([(re.search(r"rank-\d+", row["container"])[0], row["state"], row["time"])
                        for row in table("treemap", trace, "--state=all", "--from=30%")])
    assert results[0] == results[1] == results[2]


def test_the_slow_rank_of_a_real_run_comes_first():
    trace = Path(os.environ.get("LOOMVIEW_SHARED", "")) / "traces/paje/halo40.paje"
    if not trace.exists():
        pytest.skip("the shared traces are absent")
    first, second, *_ = values(trace)
    assert first[0] == "rank-37"
    assert first[2] / second[2] == pytest.approx(1.5, abs=0.01)
