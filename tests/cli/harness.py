"""Runs loomview-cli, reads what it prints and writes small Pajé files."""
import json
import os
import subprocess
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

CLI = os.environ["LOOMVIEW_CLI"]

FIELDS = {
    "DefineContainerType": "Alias Type Name",
    "DefineStateType": "Alias Type Name",
    "DefineEventType": "Alias Type Name",
    "DefineVariableType": "Alias Type Name",
    "DefineLinkType": "Alias Type StartContainerType EndContainerType Name",
    "DefineEntityValue": "Alias Type Name",
    "CreateContainer": "Time Alias Type Container Name",
    "DestroyContainer": "Time Type Name",
    "SetState": "Time Type Container Value",
    "PushState": "Time Type Container Value",
    "PopState": "Time Type Container",
    "NewEvent": "Time Type Container Value",
    "SetVariable": "Time Type Container Value",
    "StartLink": "Time Type Container Value StartContainer Key",
    "EndLink": "Time Type Container Value EndContainer Key",
    "TraceFile": "Container Type Filename",
}
TYPES = """
DefineContainerType N 0 Node
DefineContainerType R N Rank
DefineStateType S R Call
DefineStateType P R Phase
DefineEventType E R Mark
DefineVariableType V R Load
DefineLinkType L 0 R R Message
"""
RANKS = """
CreateContainer {0} n0 N 0 node-0
CreateContainer {0} n1 N 0 node-1
CreateContainer {0} a R n0 rank-0
CreateContainer {0} b R n1 rank-1
"""
SMALL_RUN = """
SetState 0 P a setup
PushState 0 S a main
PushState 1 S a solve
PushState 1.5 S b MPI_Recv
SetVariable 2 V a 0.25
PushState 2 S a MPI_Send
StartLink 2 L 0 halo a k1
PopState 3 S a
EndLink 3.5 L 0 halo b k1
PopState 3.5 S b
NewEvent 4 E b checkpoint
SetVariable 5 V a 7
PopState 6 S a
PopState 10 S a
"""


def records(text):
    """Replaces the kind that begins each line by its number."""
    numbers = {kind: str(number) for number, kind in enumerate(FIELDS)}
    lines = (line.strip(" ").partition(" ") for line in text.split("\n") if line.strip())
    return "".join(f"{numbers.get(kind, kind)} {rest}\n" for kind, _, rest in lines)


def paje(body, start=0):
    """A whole file with two nodes of one rank each, whose aliases are a and b."""
    header = ""
    for number, (kind, fields) in enumerate(FIELDS.items()):
        header += f"%EventDef Paje{kind} {number}\n"
        for field in fields.split():
            types = {"Time": "date", "Value": "double" if kind == "SetVariable" else "string"}
            header += f"% {field} {types.get(field, 'string')}\n"
        header += "%EndEventDef\n"
    return header + records(TYPES + RANKS.format(start) + body)


def write(path, content):
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def run(*arguments, env=None, program=CLI, **options):
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    return subprocess.run([program, *map(str, arguments)], encoding="utf-8", timeout=120,
                          env={**os.environ, "LC_ALL": "C.UTF-8", **(env or {})}, **options)


def output(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def table(*arguments, **options):
    return json.loads(output(*arguments, "--format=json", **options), parse_float=Decimal)


def problems(trace):
    return table("info", trace)["problems"]


NUMBERS = {"Container": 3, "State": 4, "Event": 1, "Variable": 4, "Link": 3}


def parse_dump(text):
    """For each kind, its rows as tuples with exact numbers."""
    rows = defaultdict(list)
    for line in text.split("\n")[:-1]:
        kind, _, rest = line.partition(", ")
        n_numbers = NUMBERS[kind]
        fields = rest.split(", ", -1 if kind == "Link" else 2 + n_numbers)
        fields[2:2 + n_numbers] = map(Decimal, fields[2:2 + n_numbers])
        rows[kind].append(tuple(fields))
    return rows


def dump(trace, *arguments, **options):
    return parse_dump(output("dump", trace, *arguments, **options))


def states(trace, *arguments):
    """(container, name, start, end, depth), sorted."""
    return sorted((container, name, start, end, depth)
                  for container, _, start, end, _, depth, name in dump(trace, *arguments)["State"])


def generate(folder, *options, name="run.paje"):
    trace, truth = folder / name, folder / "run.json"
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], *options, "-o", trace, "--truth", truth],
                   check=True)
    return trace, json.loads(truth.read_text(), parse_float=Decimal)


def assert_refused(result, status, *words):
    assert result.returncode == status, result.stderr
    assert not result.stdout
    if status == 1:
        assert len(result.stderr.splitlines()) == 1, result.stderr
    for word in words:
        assert str(word) in result.stderr
