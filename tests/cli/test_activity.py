"""The activity command against the calls themselves, and across formats."""
import random
from collections import Counter

import pytest
from harness import generate, output, run, states, table


def brute_force(calls, start, end):
    """Each state's time on top of the stack: its calls' time less that of their children."""
    times, stack = Counter(), {}
    for container, name, begin, finish, depth in calls:
        stack[container, depth] = name
        overlap = max(0, min(finish, end) - max(begin, start))
        times[name] += overlap
        if depth > 0:
            times[stack[container, depth - 1]] -= overlap
    return +times


def test_a_small_run(small):
    rows = table("activity", small, "--bins=2", "--type=Call")
    assert [(row["from"], row["to"], row["state"], float(row["share"]), float(row["rows"]))
            for row in rows] == [(0, 5, "solve", 0.3, 0.6), (0, 5, "MPI_Recv", 0.2, 0.4),
                                 (0, 5, "MPI_Send", 0.1, 0.2), (0, 5, "main", 0.1, 0.2),
                                 (5, 10, "main", 0.4, 0.8), (5, 10, "solve", 0.1, 0.2)]


def test_rows_are_main_tracks_unless_a_type_is_named(small):
    assert "setup" not in {row["state"] for row in table("activity", small)}
    assert [(row["state"], row["share"])
            for row in table("activity", small, "--bins=1", "--type=Phase")] == [("setup", 1)]


def test_categories_add_up_their_states(small):
    assert [(row["category"], row["time"])
            for row in table("activity", small, "--bins=1", "--by=category")][0] == ("useful", 9)


@pytest.mark.parametrize("command", ["activity", "overview"])
def test_a_range_without_states_says_so(small, command):
    result = run(command, small, "--containers=rank-1", "--from=5", "--format=json")
    assert result.stdout.strip() == "[]"
    assert "no states" in result.stderr


@pytest.mark.parametrize("shape", ["ring", "deep", "bursts", "names"])
def test_random_ranges(tmp_path, shape):
    trace, _ = generate(tmp_path, "--shape", shape, "--ranks=3", "--records=2e4")
    calls = sorted(states(trace), key=lambda call: (call[2], call[4]))
    chance = random.Random(shape)
    for _ in range(4):
        start, end = sorted(chance.sample(range(1001), 2))
        found = {}
        for row in table("activity", trace, f"--from={start / 10}%", f"--to={end / 10}%",
                         f"--bins={chance.randint(1, 7)}"):
            found.setdefault((row["from"], row["to"]), {})[row["state"]] = row["time"]
            assert float(row["share"]) == pytest.approx(
                float(row["time"] / (row["to"] - row["from"]) / 3), abs=1e-9)
        assert found
        for (start, end), times in found.items():
            assert times == brute_force(calls, start, end)


def test_all_formats_agree(tmp_path):
    results = []
    for name, file in ("paje", "run.paje"), ("otf2", "traces.otf2"), ("paraver", "run.prv"):
        trace, _ = generate(tmp_path, "--records=4e4", "--slow-rank=5", "--format", name, name=file)
        results.append((output("activity", trace, "--format=csv"),
                        [[row[column] for column in ("from", "to", "state", "share", "rows")]
                         for row in table("overview", trace)]))
    assert results[0] == results[1] == results[2]
