"""Sends that neither complete nor arrive, as EZTrace records them, under a cap on memory."""
import pytest
from archives import WORLD, Archive
from test_unmatched import count_problems

N_SENDS = 150_000


@pytest.mark.parametrize("threads", [1, 2])
def test_sends_that_never_complete_or_arrive(tmp_path, threads):
    run = Archive(tmp_path, threads=threads)
    run.write(0, *((t, "MpiIsend", 1, WORLD, 7, 8, t) for t in range(N_SENDS)))
    run.write(1, (5, "MpiRecv", 0, WORLD, 7, 8))
    assert count_problems(tmp_path / "cache", run.close()) == (
        1, {"unmatched_link_start": N_SENDS - 1})
