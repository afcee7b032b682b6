"""Prints the numbers of passed, failed and skipped cases in meson's testlog.json."""
import json
import re
import sys
from collections import Counter

TAP_RESULT = re.compile(r"^(?:not )?ok\b.*", re.MULTILINE)
TAP_DIRECTIVE = re.compile(r"# *(SKIP|TODO)", re.IGNORECASE)
PROGRAM_OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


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


def main() -> None:
    total: Counter[str] = Counter()
    with open(sys.argv[1], encoding="utf-8") as log:
        for program in map(json.loads, log):
            total += count_cases(program["result"], program["stdout"])
    print(total["passed"], total["failed"], total["skipped"])


if __name__ == "__main__":
    main()
