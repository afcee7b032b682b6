"""Reads meson's testlog.json. Prints the numbers of passed, failed and skipped cases, and then
each failed program with its failed cases and the end of its standard error."""
import json
import re
import sys
from collections import Counter

TAP_RESULT = re.compile(r"^(?:not )?ok\b.*", re.MULTILINE)
TAP_DIRECTIVE = re.compile(r"# *(SKIP|TODO)", re.IGNORECASE)
PROGRAM_OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}
ERROR_LINES = 30
LINE_WIDTH = 200


def case_outcome(line: str) -> str:
    if TAP_DIRECTIVE.search(line):
        return "skipped"
    return "passed" if line.startswith("ok") else "failed"


def count_cases(result: str, output: str) -> Counter[str]:
    cases = Counter(case_outcome(line) for line in TAP_RESULT.findall(output))
    outcome = PROGRAM_OUTCOMES.get(result, "failed")
    # A program that prints no TAP is one case, and so is a crash between two cases.
    if not cases or (outcome == "failed" and not cases["failed"]):
        cases[outcome] += 1
    return cases


def describe_failure(output: str, errors: str) -> list[str]:
    cases = [line for line in TAP_RESULT.findall(output) if case_outcome(line) == "failed"]
    lines = errors.splitlines()[-ERROR_LINES:] + cases[:ERROR_LINES]
    return [f"  {line[:LINE_WIDTH]}" for line in lines]


def main() -> None:
    total: Counter[str] = Counter()
    failures: list[str] = []
    with open(sys.argv[1], encoding="utf-8") as log:
        for program in map(json.loads, log):
            cases = count_cases(program["result"], program["stdout"])
            total += cases
            if cases["failed"]:
                failures += describe_failure(program["stdout"], program.get("stderr", ""))
                failures.append(f"{program['result']}: {program['name']}, in {sys.argv[1]}")
    print(total["passed"], total["failed"], total["skipped"])
    print(*failures, sep="\n")


if __name__ == "__main__":
    main()
