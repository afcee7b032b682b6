"""The messages table, against the generator's figures and brute force over `dump`."""
import random
import re
from collections import defaultdict
from decimal import Decimal

import pytest
from harness import assert_refused, dump, generate, output, paje, run, table, write

A, B = "node-0/rank-0", "node-1/rank-1"
SIZED_START = """%EventDef PajeStartLink 90
% Time date
% Type string
% Container string
% Value string
% StartContainer string
% Key string
% Size int
%EndEventDef
"""


def trace_of(folder, messages):
    """Each message is (sender, receiver, sent, received, size or None). The run lasts 100 s."""
    lines = ["PushState 0 S a main"]
    for key, (sender, receiver, sent, received, size) in enumerate(messages):
        start = f"{sent} L 0 halo {sender} k{key}"
        lines += [f"StartLink {start}" if size is None else f"90 {start} {size}",
                  f"EndLink {received} L 0 halo {receiver} k{key}"]
    return write(folder / "messages.paje",
                 SIZED_START + paje("\n".join(lines + ["PopState 100 S a"])))


def rows(trace, *options):
    return [tuple(row.values()) for row in table("messages", trace, *options)]


def test_columns_and_order(tmp_path):
    trace = trace_of(tmp_path, [("a", "b", 1, 2, 100), ("a", "b", 3, 6, 300),
                                ("b", "a", 7, 9, 4096)])
    assert output("messages", trace, "--format=csv").splitlines() == [
        "sender,receiver,count,bytes,time,mean,bandwidth,unsized",
        f"{B},{A},1,4096,2.000000000,2.000000000,2048,0",
        f"{A},{B},2,400,4.000000000,2.000000000,100,0"]
    assert "2.0 KiB/s" in output("messages", trace).replace("\xa0", " ")


def test_unknown_sizes_are_no_data_and_zero_is_a_size(tmp_path):
    trace = trace_of(tmp_path, [("a", "b", 1, 2, None), ("b", "a", 1, 2, 0),
                                ("a", "a", 1, 3, 10), ("a", "a", 4, 10, None)])
    assert set(rows(trace)) == {(A, B, 1, None, 1, 1, None, 1), (B, A, 1, 0, 1, 1, 0, 0),
                                (A, A, 2, 10, 8, 4, 5, 1)}
    assert rows(trace, "--by=size") == [(10, 10, 1, 10, 2, 2, 5, 0),
                                        (None, None, 2, None, 7, Decimal("3.5"), None, 2),
                                        (0, 0, 1, 0, 1, 1, 0, 0)]


def test_a_message_that_arrives_before_it_is_sent_has_no_time(tmp_path):
    trace = trace_of(tmp_path, [("a", "b", 5, 4, 8), ("b", "a", 5, 4, 100), ("b", "a", 6, 6, 50),
                                ("b", "a", 7, 9, 10)])
    assert rows(trace) == [(B, A, 3, 160, 2, 1, 5, 0), (A, B, 1, 8, None, None, None, 0)]


def test_a_message_counts_whole_in_the_range_of_its_send(tmp_path):
    trace = trace_of(tmp_path, [("a", "b", 10, 60, 1), ("a", "b", 50, 51, 2),
                                ("a", "b", 100, 100, 4)])
    assert [row[2:5] for row in rows(trace, "--to=50")] == [(1, 1, 50)]
    assert [row[2:5] for row in rows(trace, "--from=50")] == [(2, 6, 1)]
    assert rows(trace, "--from=20", "--to=30") == []


def test_size_classes_double(tmp_path):
    trace = trace_of(tmp_path, [("a", "b", 1, 2, size) for size in (1, 2, 3, 4, 7, 8, 2 ** 40)])
    assert [row[:4] for row in rows(trace, "--by=size")] == [
        (2 ** 40, 2 ** 40, 1, 2 ** 40), (4, 7, 2, 11), (8, 8, 1, 8), (2, 3, 2, 5), (1, 1, 1, 1)]


def test_a_trace_without_messages(tmp_path):
    assert rows(trace_of(tmp_path, [])) == []


@pytest.mark.parametrize("shape", ["ring", "many", "alltoall", "holdout"])
def test_pairs_are_the_generators(tmp_path, shape):
    trace, truth = generate(tmp_path, "--shape", shape, "--records=5e5")
    assert sorted(row[:4] for row in rows(trace)) == sorted(
        tuple(pair.values()) for pair in truth["pairs"])
    by_size = table("messages", trace, "--by=size")
    assert sum(row["count"] for row in by_size) == truth["messages"]
    assert sum(row["bytes"] for row in by_size) == sum(pair["bytes"] for pair in truth["pairs"])
    assert table("messages", trace, env={"LOOMVIEW_THREADS": "1"}) == table(
        "messages", trace, env={"LOOMVIEW_THREADS": "5"})


def test_scopes_agree_with_brute_force(tmp_path):
    trace, _ = generate(tmp_path, "--shape=holdout", "--ranks=20", "--records=5e4")
    links = dump(trace)["Link"]
    chance = random.Random(3)
    for _ in range(12):
        start, end = sorted(link[2] for link in chance.sample(links, 2))
        chosen = {f"rank-{rank}" for rank in chance.sample(range(20), chance.choice([1, 4, 20]))}
        flights = defaultdict(list)
        for _, _, sent, received, _, _, sender, receiver in links:
            if start <= sent < end and {sender, receiver} & chosen:
                flights[sender, receiver].append(received - sent)
        found = rows(trace, "--from", f"{start:f}", "--to", f"{end:f}",
                     *(f"--containers={name}" for name in chosen))
        assert {(row[0].split("/")[1], row[1].split("/")[1]): (row[2], row[4]) for row in found
                } == {pair: (len(times), sum(times)) for pair, times in flights.items()}


FORMATS = {"paje": "run.paje", "otf2": "traces.otf2", "paraver": "run.prv"}


def number(path):
    return int(re.findall(r"\d+", path)[-1])


def ranks_of(group):
    """The generator puts 8 ranks on a node."""
    first, last = group.split("..")[0], group.split("..")[-1]
    if "rank" in group:
        return range(number(first), number(last) + 1)
    return range(8 * number(first), 8 * number(last) + 8)


def test_folded_sums_equal_unfolded_ones(tmp_path):
    trace, _ = generate(tmp_path, "--shape=holdout", "--ranks=150", "--records=6e4")
    chance = random.Random(5)
    for fold in (2, 3, 7, 19, 64, 149, 256) * 2:
        start, end = chance.randrange(40), chance.randrange(60, 101)
        scope = [f"--from={start}%", f"--to={end}%"] + chance.choice(
            [[], [], ["--containers=node-3", "--containers=rank-70"]])
        low, high = chance.choice([(0, 149), (0, 149), (16, 103)])
        pairs = [row for row in table("messages", trace, *scope)
                 if low <= number(row["sender"]) <= high and number(row["receiver"]) <= high]
        cells = table("messages", trace, *scope, f"--fold={fold}", f"--block={low}-{high},0-{high}")
        for side in ("sender", "receiver"):
            assert 0 < len({cell[side] for cell in cells}) <= fold
        assert sum(cell["count"] for cell in cells) == sum(row["count"] for row in pairs)
        for cell in chance.sample(cells, min(len(cells), 20)):
            senders, receivers = ranks_of(cell["sender"]), ranks_of(cell["receiver"])
            parts = [row for row in pairs
                     if number(row["sender"]) in senders and number(row["receiver"]) in receivers]
            for column in ("count", "bytes", "time"):
                assert cell[column] == sum(row[column] for row in parts)
            assert float(cell["bandwidth"]) == pytest.approx(float(cell["bytes"] / cell["time"]))


def test_folding_takes_nodes_or_runs_of_them(tmp_path):
    trace, _ = generate(tmp_path, "--ranks=128", "--records=1e4")

    def senders(*options):
        return {row["sender"] for row in table("messages", trace, *options)}

    assert senders("--fold=64") == {f"node-{node}" for node in range(16)}
    assert senders("--fold=5") == {f"node-{node}..node-{node + 3}" for node in range(0, 16, 4)}
    assert senders("--fold=2", "--block=8-15,8-15") == {"node-1/rank-8..node-1/rank-11",
                                                        "node-1/rank-12..node-1/rank-15"}
    assert senders("--fold=4", "--containers=rank-9") == {"node-1/rank-8", "node-1/rank-9"}
    assert senders("--block=500-600,0-9") == set()
    for block in ("1", "3-1,0-4", "a,b", "0-1,"):
        assert_refused(run("messages", trace, f"--block={block}"), 2, "--block")


def test_formats_agree_on_the_matrix_and_the_collectives(tmp_path):
    matrices, collectives = [], {}
    for name, file in FORMATS.items():
        (tmp_path / name).mkdir()
        trace, truth = generate(tmp_path / name, "--shape=holdout", "--ranks=40", "--records=4e4",
                                "--format", name, name=file)
        matrices.append([row[2:] for row in rows(trace, "--fold=8", "--from=20%", "--to=70%")])
        collectives[name] = rows(trace, "--by=collective")
        true = {state["state"]: (state["calls"], state["inclusive"]) for state in truth["by_state"]
                if re.match("MPI_(All|Barrier|Bcast|Reduce|Gather|Scatter)", state["state"])}
        assert true and {row[0]: row[1:3] for row in collectives[name]} == true
        if name != "paje":
            halves = rows(trace, "--by=collective", "--to=50%") + rows(trace, "--by=collective",
                                                                       "--from=50%")
            assert sum(row[4] for row in halves) == sum(row[4] for row in collectives[name]) > 0
    assert matrices[0] and matrices[0] == matrices[1] == matrices[2]
    assert collectives["otf2"] == collectives["paraver"]
    assert {row[4] for row in collectives["paje"]} == {None}
