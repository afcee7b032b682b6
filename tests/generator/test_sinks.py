"""The OTF2 and Paraver files hold the run, as otf2-print and a plain split at colons see them."""
import json
import re
import resource
import subprocess
from collections import Counter

import pytest
from test_generator import run_generator


def generate(trace, *options):
    truth = trace.with_suffix(".json")
    run_generator("--records=60000", "--ranks=10", *options, "-o", trace, "--truth",
                  truth).check_returncode()
    return json.loads(truth.read_text())


def true_pairs(truth):
    return {tuple(int(pair[end].rpartition("-")[2]) for end in ("sender", "receiver")):
            pair["bytes"] for pair in truth["pairs"]}


@pytest.mark.parametrize("shape", ["overlap", "counters", "holdout"])
def test_otf2_print_sees_the_run(tmp_path, shape):
    truth = generate(tmp_path / "run.otf2", "--format=otf2", "--shape", shape)
    text = subprocess.check_output(["otf2-print", "-Werror", tmp_path / "run.otf2"], text=True)
    kinds = Counter(re.findall(r"^([A-Z_]+) ", text, re.M))
    assert kinds["LEAVE"] == truth["states"]
    assert Counter(re.findall(r'^ENTER .*Region: "(.*)"', text, re.M)) == {
        row["state"]: row["calls"] for row in truth["by_state"]}
    assert kinds["MPI_COLLECTIVE_BEGIN"] == kinds["MPI_COLLECTIVE_END"] == 10 * truth["collectives"]
    assert kinds["METRIC"] == (2 * truth["states"] * bool(truth["counters"])
                               + sum(gauge["samples"] for gauge in truth["gauges"]))
    n_nonblocking = truth["messages"] if shape == "overlap" else 0
    assert {kinds[f"MPI_{kind}"] for kind in ("ISEND", "ISEND_COMPLETE", "IRECV_REQUEST", "IRECV")
            } == {n_nonblocking}
    for record, order in (("SEND", 1), ("RECV", -1)):
        sizes = Counter()
        for own, peer, size in re.findall(
                rf"^MPI_I?{record} +(\d+) +\d+ +\w+: (\d+) .*Length: (\d+)", text, re.M):
            sizes[(int(own), int(peer))[::order]] += int(size)
        assert sizes == true_pairs(truth)


def test_otf2_needs_no_descriptor_for_each_location(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
    try:
        generate(tmp_path / "run", "--format=otf2", "--ranks=300")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(list(tmp_path.glob("run/traces/*.evt"))) == 300


def test_an_otf2_archive_is_not_overwritten(tmp_path):
    generate(tmp_path / "run.otf2", "--format=otf2")
    before = (tmp_path / "run.otf2").read_bytes()
    assert run_generator("--format=otf2", "-o", tmp_path / "run.otf2").returncode == 1
    assert (tmp_path / "run.otf2").read_bytes() == before


def test_paraver_records_add_up(tmp_path):
    trace = tmp_path / "run.prv"
    truth = generate(trace, "--format=paraver", "--shape=overlap", "--counters=2", "--callers=3")
    header, _, *lines = trace.read_text().splitlines()
    assert int(re.search(r"\):(\d+)_ns:", header)[1]) == round(truth["duration"] * 1e9)
    state_time, sums, sizes = Counter(), Counter(), Counter()
    for kind, *fields in (map(int, line.split(":")) for line in lines):
        if kind == 1:
            state_time[fields[6]] += fields[5] - fields[4]
        elif kind == 2:
            for event_type, value in zip(fields[5::2], fields[6::2], strict=True):
                sums[event_type] += value
        else:
            assert fields[4] < fields[5] < fields[11] > fields[10]
            sizes[fields[2] - 1, fields[8] - 1] += fields[12]
    assert state_time[1] == sum(round(row["exclusive"] * 1e9) for row in truth["by_state"]
                                if not row["state"].startswith("MPI_"))
    assert [sums[42000059], sums[42000050]] == list(truth["counters"].values())
    assert sizes == true_pairs(truth)
    labelled = re.findall(r"^\d +(\d{4,}) ", trace.with_suffix(".pcf").read_text(), re.M)
    assert {70000002, 80000002, 50100001} <= set(sums) <= set(map(int, labelled))
