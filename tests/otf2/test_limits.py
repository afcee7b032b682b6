"""An archive's counts and ids cost no memory, and what multiplies is refused."""
import json

import _otf2 as otf2
import pytest
from archives import A, B, MAIN, NONE, TASK, TEAM, Archive
from caps import capped, capped_output
from harness import assert_refused

DEPTH = 20_000


def info(anchor, **caps):
    return json.loads(capped_output("info", anchor, "--format=json", **caps))


def test_huge_ids_and_counts(tmp_path):
    run = Archive(tmp_path, ranks=1)
    huge = NONE - 1
    run.define("Location", 2**64 - 2, "far", otf2.LOCATION_TYPE_CPU_THREAD, 2**63, huge)
    run.define("Region", huge, "far", "", "", otf2.REGION_ROLE_FUNCTION, otf2.PARADIGM_USER,
               otf2.REGION_FLAG_NONE, "", 0, 0)
    run.comm(huge, [2**63])
    run.write(0, (0, "Enter", huge), (1, "MpiSend", huge, huge, huge, 8), (2, "Leave", huge))
    assert info(run.close(), megabytes=64)["states"] == 1


def test_communicators_that_multiply(tmp_path):
    run = Archive(tmp_path, ranks=1)
    run.group(2, [0] * 25_000)
    for number in range(2, 20_000):
        run.define("Comm", number, "", 2, NONE, otf2.COMM_FLAG_NONE)
    assert_refused(capped("info", run.close()), 1, "100000000 members")


def test_tasks_that_move_are_followed_under_a_cap(tmp_path):
    run = Archive(tmp_path, ranks=1, threads=2, untied=True)
    tasks = range(1, 60_001)
    for task in tasks:
        run.write(0, (4 * task, "ThreadTaskSwitch", TEAM, 0, task), (4 * task, "Enter", TASK))
        run.write(100, (4 * task + 2, "ThreadTaskSwitch", TEAM, 0, task),
                  (4 * task + 3, "Leave", TASK),
                  (4 * task + 3, "ThreadTaskComplete", TEAM, 0, task))
    run.write(0, (4 * len(tasks) + 1, "ThreadTaskSwitch", TEAM, 0, 0))
    found = info(run.close(), megabytes=16)
    assert (found["states"], found["problems"]) == (2 * len(tasks), [])


def define_chain(run, first, region):
    for number in range(first, first + DEPTH):
        run.define("CallingContext", number, region, NONE, number - 1 if number > first else NONE)
    return first + DEPTH - 1


def test_samples_cost_only_what_changes_on_a_deep_stack(tmp_path):
    run = Archive(tmp_path, ranks=1)
    top = define_chain(run, 0, A)
    run.write(0, *((time, "CallingContextSample", top - time % 2, 0, 0) for time in range(DEPTH)))
    assert info(run.close())["states"] == DEPTH + DEPTH // 2 - 1


def alternate_samples(run):
    tops = define_chain(run, 0, A), define_chain(run, DEPTH, B)
    run.write(0, *((1, "CallingContextSample", tops[n % 2], 0, 0) for n in range(DEPTH)))


def leave_strays(run):
    run.write(0, *[(0, "Enter", MAIN)] * DEPTH, *[(1, "Leave", A)] * DEPTH)


def switch_tasks(run, other_thread=0, other_task=0):
    run.write(0, (0, "ThreadTaskSwitch", TEAM, 0, 1), *[(0, "Enter", TASK)] * DEPTH)
    for time in range(2, DEPTH, 2):
        run.write(other_thread, (time, "ThreadTaskSwitch", TEAM, 0, other_task))
        run.write(0, (time + 1, "ThreadTaskSwitch", TEAM, 0, 1))


def move_a_task(run):
    switch_tasks(run, other_thread=100, other_task=1)


def pile_tasks(run):
    run.write(0, *((0, "ThreadTaskSwitch", TEAM, 0, n + 1) for n in range(DEPTH)))


@pytest.mark.parametrize("write", [alternate_samples, leave_strays, switch_tasks, move_a_task,
                                   pile_tasks])
def test_records_that_each_go_through_a_deep_stack(tmp_path, write):
    run = Archive(tmp_path, ranks=1, threads=2, untied=write is move_a_task)
    write(run)
    assert_refused(capped("info", run.close()), 1, " 5000000 steps")
