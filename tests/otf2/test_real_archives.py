"""Real archives against their manifest and otf2-print."""
import csv
import os
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from archives import complaints, listed
from harness import output, table

FOLDER = Path(os.environ["LOOMVIEW_SHARED"]) / "traces/otf2"
if not FOLDER.is_dir():
    pytest.skip("the shared traces are absent", allow_module_level=True)
MANIFEST = {row["folder"]: row for row in
            csv.DictReader((FOLDER / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t")}
NAMES = sorted(path.parent.name for path in FOLDER.glob("*/*.otf2"))
FLAWS = {
    "eztrace-hybrid-4x3-ompt": {"crossed_regions"},
    "eztrace-stencil-8-irecv": {"incomplete_receives", "unmatched_link_start"},
    "eztrace-stencil-8-skewed": {"clock_skew"},
    "tracer-stencil4d-64": {"crossed_regions"},
}


def printed(name, *options):
    return subprocess.run(["otf2-print", *options, next((FOLDER / name).glob("*.otf2"))],
                          capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", MANIFEST)
def test_manifest(name):
    row, info, rows = MANIFEST[name], table("info", FOLDER / name), listed(FOLDER / name)
    counts = Counter({kind: int(n) for kind, n in re.findall(r"(\w+)=(\d+)", row["record_counts"])})
    assert (info["format"], info["messages"]) == ("otf2", int(row["messages"]))
    assert info["states"] == counts["ENTER"]
    assert len(rows["location"]) == int(row["locations"])
    assert len(rows["collective"]) == sum(
        counts[kind] for kind in ["MPI_COLLECTIVE_END", "THREAD_TEAM_END", "THREAD_JOIN"])
    assert sum("device" in link.split("|")[0].lower() for link in rows["link"]) == (
        counts["RMA_PUT"] + counts["RMA_GET"])


@pytest.mark.parametrize("name", NAMES)
def test_problems(name):
    found = complaints(FOLDER / name)
    assert set(found) == FLAWS.get(name, set())
    assert all(found.values())


@pytest.mark.parametrize("name", NAMES)
def test_against_otf2_print(name):
    text, rows = printed(name), listed(FOLDER / name)
    resolution = int(re.search(r"Ticks per Seconds: (\d+)", printed(name, "-G"))[1])
    paths = dict(row.split("|", 1) for row in rows["location"])
    calls, ticks, stacks = Counter(), Counter(), defaultdict(list)
    for kind, location, time, region in re.findall(
            r'^(ENTER|LEAVE) +(\d+) +(\d+) +Region: "(.*)" <', text, re.M):
        stack = stacks[location]
        if kind == "ENTER":
            calls[paths[location], region] += 1
            stack.append((region, int(time)))
            continue
        while region in dict(stack):
            top, begin = stack.pop()
            ticks[paths[location], top] += 0 if top in dict(stack) else int(time) - begin
            if top == region:
                break
    profile = {(row["container"], row["state"]): row
               for row in table("profile", FOLDER / name, "--by=container")}
    assert {key: row["calls"] for key, row in profile.items()} == calls
    for key, row in profile.items():
        assert float(row["inclusive"]) == pytest.approx(ticks[key] / resolution, abs=2e-9), key

    received = re.findall(r"^MPI_I?RECV +\d+ +\d+ .*Length: (\d+)", text, re.M)
    sizes = [link.split("|")[-1] for link in rows["link"] if link.startswith("Message|")]
    assert sorted(sizes) == sorted(received)
    moved = sum(map(int, re.findall(r"Bytes Result: (\d+)", text)))
    assert sum(max(0, int(io.split("|")[-1])) for io in rows["io"]) == moved


@pytest.mark.parametrize("name", ["casita-cloverleaf-openacc", "casita-cuda-simple",
                                  "motiv-mpi-pthread", "motiv-partdiff-7", "tracer-stencil4d-64"])
def test_a_figure_does_not_depend_on_the_threads(name, tmp_path):
    def figure(threads):
        output("render", FOLDER / name, "--preset=one-column", "-o", tmp_path / "figure.pdf",
               env={"LOOMVIEW_THREADS": threads})
        return (tmp_path / "figure.pdf").read_bytes()

    assert figure("1") == figure("2") == figure("5")
