"""Records that no real archive has."""
import os
import random

import _otf2 as otf2
import pytest
from archives import (A, B, MAIN, NONE, OPEN, RECV, REGIONS, SEND, TASK, TEAM, WORLD, Archive,
                      complaints, listed)
from harness import dump, output, states


def healthy(archive):
    anchor = archive.close()
    assert complaints(anchor) == {}
    return anchor


def test_receives_count_as_posted_and_cancelled_ones_not_at_all(tmp_path):
    run = Archive(tmp_path)
    run.write(0, (1, "MpiIsend", 1, WORLD, 7, 99, 1), (2, "MpiRequestCancelled", 1),
              (3, "MpiIsend", 1, WORLD, 7, 10, 1), (4, "Enter", SEND),
              (5, "MpiSend", 1, WORLD, 7, 20), (6, "Leave", SEND), (7, "MpiIsendComplete", 1))
    run.write(1, (0, "MpiIrecvRequest", 4), (1, "MpiIrecvRequest", 5),
              (2, "MpiRequestCancelled", 4), (3, "Enter", RECV), (8, "MpiRecv", 0, WORLD, 7, 20),
              (8, "Leave", RECV), (8, "MpiRequestTest", 5), (9, "MpiIrecv", 0, WORLD, 7, 10, 5))
    assert listed(healthy(run))["link"] == ["Message|r0|3|7|r1|1|9|10", "Message|r0|5|6|r1|3|8|20"]


def test_requests_and_collectives_cross_threads(tmp_path):
    run = Archive(tmp_path, threads=2)
    barrier = (otf2.COLLECTIVE_OP_BARRIER, WORLD, NONE, 0, 0)
    run.write(0, (1, "MpiIrecvRequest", 1), (7, "NonBlockingCollectiveRequest", 2))
    run.write(100, (4, "MpiIrecv", 1, WORLD, 0, 8, 1), (8, "MpiCollectiveBegin"),
              (9, "MpiCollectiveEnd", *barrier),
              (10, "NonBlockingCollectiveComplete", otf2.COLLECTIVE_OP_BCAST, WORLD, 0, 1, 1, 2))
    run.write(101, (2, "MpiSend", 0, WORLD, 0, 8))
    rows = listed(healthy(run))
    assert rows["link"] == ["Message|t1|2|2|t1|1|4|8"]
    assert rows["collective"] == ["t0|Barrier|8|9|t1|-|2|1", "t0|Bcast|7|10|t1|t0|2|0"]


def test_ranks_of_each_kind_of_communicator(tmp_path):
    run = Archive(tmp_path, ranks=3)
    run.comm(2, [2, 1], flags=otf2.GROUP_FLAG_GLOBAL_MEMBERS)
    run.comm(3, [], kind=otf2.GROUP_TYPE_COMM_SELF)
    run.group(4, [0])
    run.group(5, [2, 1])
    run.define("InterComm", 4, "", 4, 5, WORLD, otf2.COMM_FLAG_NONE)
    run.write(0, (1, "MpiSend", 0, 3, 0, 1), (2, "MpiRecv", 0, 3, 0, 1), (3, "MpiSend", 0, 4, 0, 2))
    run.write(1, (5, "MpiSend", 2, 2, 0, 3))
    run.write(2, (4, "MpiRecv", 0, 4, 0, 2), (6, "MpiRecv", 1, 2, 0, 3))
    assert listed(healthy(run))["link"] == [
        "Message|r0|1|1|r0|2|2|1", "Message|r0|3|3|r2|4|4|2", "Message|r1|5|5|r2|6|6|3"]


def test_one_sided(tmp_path):
    run = Archive(tmp_path)
    run.define("RmaWin", 0, "", WORLD, otf2.RMA_WIN_FLAG_NONE)
    run.write(0, (1, "RmaPut", 0, 1, 8, 5), (2, "RmaGet", 0, 1, 16, 5),
              (3, "RmaOpCompleteNonBlocking", 0, 5), (4, "RmaOpCompleteRemote", 0, 5),
              (5, "RmaAtomic", 0, 1, otf2.RMA_ATOMIC_TYPE_SWAP, 4, 4, 6),
              (6, "RmaOpCompleteBlocking", 0, 6), (7, "RmaCollectiveBegin"),
              (8, "RmaCollectiveEnd", otf2.COLLECTIVE_OP_BARRIER, otf2.RMA_SYNC_LEVEL_PROCESS, 0,
               NONE, 0, 0))
    rows = listed(healthy(run))
    assert rows["link"] == ["Atomic|r0|5|6|r1|5|6|8", "Get|r1|2|3|r0|2|3|16", "Put|r0|1|3|r1|1|3|8"]
    assert rows["collective"] == ["r0|Barrier|7|8|r0|-|2|0"]


def test_threads_and_locks(tmp_path):
    run = Archive(tmp_path, ranks=1, threads=2)
    model = otf2.PARADIGM_OPENMP
    run.write(0, (1, "ThreadCreate", TEAM, 1), (2, "ThreadFork", model, 2),
              (3, "ThreadTeamBegin", TEAM), (4, "ThreadAcquireLock", model, 9, 1),
              (5, "ThreadReleaseLock", model, 9, 1), (6, "ThreadTeamEnd", TEAM),
              (7, "ThreadJoin", model), (9, "ThreadWait", TEAM, 1))
    run.write(100, (2, "ThreadBegin", TEAM, 1), (6, "OmpAcquireLock", 9, 2),
              (7, "OmpReleaseLock", 9, 2), (8, "ThreadEnd", TEAM, 1))
    rows = listed(healthy(run))
    assert rows["link"] == ["Lock|t0|5|5|t1|6|6|-1", "Thread join|t1|8|8|t0|9|9|-1",
                            "Thread start|t0|1|1|t1|2|2|-1"]
    assert rows["collective"] == ["t0|Fork|2|7|t0|t0|2|0", "t0|Team|3|6|t0|-|2|0"]


@pytest.mark.parametrize("thread", [0, 1])
def test_a_task_takes_its_calls_along(tmp_path, thread):
    run = Archive(tmp_path, ranks=1, threads=2, untied=thread == 1)
    run.write(0, (0, "Enter", MAIN), (1, "ThreadTaskCreate", TEAM, 0, 1),
              (2, "ThreadTaskSwitch", TEAM, 0, 1), (2, "Enter", TASK), (3, "Enter", A),
              (4, "ThreadTaskSwitch", TEAM, 0, 0), (5, "Leave", MAIN))
    run.write(100 * thread, (6, "ThreadTaskSwitch", TEAM, 0, 1), (7, "Leave", A),
              (8, "Leave", TASK), (8, "ThreadTaskComplete", TEAM, 0, 1))
    assert states(healthy(run)) == sorted([
        ("t0", "main", 0, 5, 0), ("t0", "task", 2, 4, 1), ("t0", "a", 3, 4, 2),
        (f"t{thread}", "task", 6, 8, 0), (f"t{thread}", "a", 6, 7, 1)])


def test_samples(tmp_path):
    run = Archive(tmp_path, ranks=1)
    for number, (region, parent) in enumerate([(MAIN, NONE), (A, 0), (B, 1)]):
        run.define("CallingContext", number, region, NONE, parent)
    run.write(0, (0, "CallingContextSample", 1, 3, 0), (1, "CallingContextSample", 1, 1, 0),
              (2, "CallingContextSample", 1, 2, 0), (3, "CallingContextEnter", 2, 2),
              (4, "CallingContextLeave", 2), (5, "CallingContextSample", 0, 1, 0),
              (6, "CallingContextSample", 0, 0, 0))
    assert states(healthy(run)) == [("r0", "a", 0, 2, 1), ("r0", "a", 2, 5, 1),
                                    ("r0", "b", 3, 4, 2), ("r0", "main", 0, 6, 0)]


@pytest.mark.parametrize("seed", range(4))
def test_samples_against_whole_stacks(tmp_path, seed):
    chance, run, stacks = random.Random(seed), Archive(tmp_path, ranks=1), {NONE: []}
    for number in range(30):
        parent, region = chance.choice(list(stacks)[-6:]), chance.choice([A, B])
        stacks[number] = stacks[parent] + [REGIONS[region]]
        run.define("CallingContext", number, region, NONE, parent)
    expected, calls = [], []

    def unwind(depth, time):
        while len(calls) > depth:
            expected.append(("r0", *calls.pop(), time, len(calls)))

    for time in range(200):
        context, distance = chance.randrange(30), chance.randrange(4)
        run.write(0, (time, "CallingContextSample", context, distance, 0))
        stack = stacks[context]
        old = stack[:max(0, len(stack) - max(0, distance - 1))]
        unwind(len(os.path.commonprefix([old, [name for name, _ in calls]])), time)
        calls += [(name, time) for name in stack[len(calls):]]
    unwind(0, 199)
    assert states(healthy(run)) == sorted(expected)


def test_a_circle_of_contexts(tmp_path):
    run = Archive(tmp_path, ranks=1)
    for number, parent in enumerate([1, 2, 1, 4, NONE]):
        run.define("CallingContext", number, A, NONE, parent)
    run.write(0, *((time, "CallingContextSample", context, 0, 0)
                   for time, context in enumerate([3, 0, 1, 3])))
    anchor = run.close()
    assert list(complaints(anchor)) == ["undefined_context"]
    assert states(anchor) == [("r0", "a", 0, 3, 0), ("r0", "a", 0, 3, 1)]


def test_flush_attributes_and_parameters(tmp_path):
    run = Archive(tmp_path, ranks=1)
    run.define("Attribute", 0, "depth", "", otf2.TYPE_INT32)
    run.define("Parameter", 0, "n", otf2.PARAMETER_TYPE_INT64)
    attributes = otf2.AttributeList_New()
    otf2.AttributeList_AddInt32(attributes, 0, -3)
    run.write(0, (1, "BufferFlush", 4), (1, "Enter", A), (5, "ParameterInt", 0, -7))
    run.write(0, (6, "Leave", A), attributes=attributes)
    anchor = healthy(run)
    assert states(anchor) == [("r0", "Buffer flush", 1, 4, 1), ("r0", "a", 1, 6, 0)]
    assert {"r0|depth|-3", "r0|n|-7", "a|file|x.c", "a|line|11"} <= set(listed(anchor)["attribute"])


def test_io_counts_bytes_once(tmp_path):
    run = Archive(tmp_path, ranks=1)
    run.define("IoRegularFile", 0, "out.dat", 0)
    for handle, parent in [(0, NONE), (1, 0)]:
        run.define("IoHandle", handle, "fd", 0, 0, otf2.IO_HANDLE_FLAG_NONE, NONE, parent)
    write = (otf2.IO_OPERATION_MODE_WRITE, otf2.IO_OPERATION_FLAG_NONE, 64)
    run.write(0, (0, "Enter", OPEN),
              (1, "IoCreateHandle", 0, otf2.IO_ACCESS_MODE_WRITE_ONLY, otf2.IO_CREATION_FLAG_NONE,
               otf2.IO_STATUS_FLAG_NONE), (2, "Leave", OPEN),
              (3, "IoOperationBegin", 0, *write, 1), (3, "IoOperationIssued", 0, 1),
              (4, "IoOperationBegin", 1, *write, 1), (5, "IoOperationComplete", 1, 60, 1),
              (6, "IoOperationComplete", 0, 60, 1), (7, "IoOperationBegin", 0, *write, 2),
              (8, "IoOperationCancelled", 0, 2), (9, "IoDestroyHandle", 0))
    assert listed(healthy(run))["io"] == ["close|9|9|out.dat|-1", "open|0|2|out.dat|-1",
                                          "write|3|6|out.dat|60"]


def measure(folder, mode, readings, scope=None):
    run = Archive(folder)
    run.define("MetricMember", 0, "m", "", otf2.METRIC_TYPE_USER, getattr(otf2, "METRIC_" + mode),
               otf2.TYPE_INT64, otf2.BASE_BINARY, 1, "B")
    run.define("MetricClass", 0, [0], otf2.METRIC_ASYNCHRONOUS, otf2.RECORDER_KIND_CPU)
    if scope:
        run.define("MetricInstance", 1, 0, 0, getattr(otf2, "SCOPE_" + scope[0]), scope[1])
    run.write(0, *[(2 * i, "Metric", 1 if scope else 0, [otf2.TYPE_INT64],
                    [otf2.MetricValue(signed_int=reading)]) for i, reading in enumerate(readings)])
    return [row for row in dump(healthy(run))["Variable"] if row[4] > 0]


@pytest.mark.parametrize("mode, shown", [
    ("ACCUMULATED_START", [2, 4]), ("ACCUMULATED_POINT", [2, 4]), ("ACCUMULATED_LAST", [3, 7]),
    ("ACCUMULATED_NEXT", [1, 3]), ("ABSOLUTE_POINT", [2, 6]), ("ABSOLUTE_LAST", [6, 14]),
    ("ABSOLUTE_NEXT", [2, 6]), ("RELATIVE_POINT", [2, 6]), ("RELATIVE_LAST", [6, 14]),
    ("RELATIVE_NEXT", [2, 6])])
def test_metric_modes(tmp_path, mode, shown):
    assert [row[5] for row in measure(tmp_path, mode, [1, 3, 7])] == shown


def test_a_total_that_keeps_falling_is_a_level(tmp_path):
    assert [row[5] for row in measure(tmp_path, "ACCUMULATED_START", [5, 3, 7])] == [10, 6]


@pytest.mark.parametrize("scope, container", [
    (("LOCATION", 1), "r1"), (("LOCATION_GROUP", 1), "r1"), (("SYSTEM_TREE_NODE", 0), "node"),
    (("GROUP", WORLD), "node")])
def test_metric_scopes(tmp_path, scope, container):
    assert {row[0] for row in measure(tmp_path, "ABSOLUTE_POINT", [1, 2], scope)} == {container}


def test_clock_offsets_apply(tmp_path):
    run = Archive(tmp_path, ranks=1)
    for time in (0, 100):
        otf2.DefWriter_WriteClockOffset(otf2.Archive_GetDefWriter(run.handle, 0), time, 10, 0.0)
    run.write(0, (1, "Enter", A), (2, "Leave", A))
    assert states(healthy(run)) == [("r0", "a", 11, 12, 0)]


def test_sends_that_start_together_and_never_complete_keep_their_order(tmp_path):
    run = Archive(tmp_path)
    run.write(0, *((1, "MpiIsend", 1, WORLD, 7, 10 + n, 1000 - n) for n in range(8)))
    run.write(1, *((2 + n, "MpiRecv", 0, WORLD, 7, 10 + n) for n in range(8)))
    assert listed(healthy(run))["link"] == [f"Message|r0|1|1|r1|{2 + n}|{2 + n}|{10 + n}"
                                            for n in range(8)]


def test_a_ranks_rows_do_not_depend_on_which_location_is_read_first(tmp_path):
    marks = [("MeasurementOnOff", otf2.MEASUREMENT_ON),
             ("ThreadAcquireLock", otf2.PARADIGM_OPENMP, 1, 1)]
    dumps = []
    for first in range(2):
        archive = Archive(tmp_path / str(first))
        archive.write(0, (1, *marks[first]))
        archive.write(1, (1, *marks[0]), (2, *marks[1]))
        rows = output("dump", archive.close(), env={"LOOMVIEW_THREADS": "1"}).splitlines()
        dumps.append([row.split(", ")[2] for row in rows if row.startswith("Event, r1")])
    assert dumps == [["Event", "Lock acquire"]] * 2
