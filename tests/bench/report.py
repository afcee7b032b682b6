"""Prints each figure beside its peer's, and in the end all that have a target."""
import io
import sys
from pathlib import Path

ROW = "{:<34}{:>12}{:>12}{:>8}{:>8}  {}"


class Summary(io.TextIOWrapper):
    """As standard output, it knows what an indented figure is about: the last unindented line."""
    section = subject = ""

    def __init__(self, output: io.BufferedIOBase) -> None:
        super().__init__(output, encoding="utf-8", line_buffering=True)
        self.rows: list[tuple[str, ...]] = []

    def write(self, text: str) -> int:
        for line in text.splitlines():
            if line[:1].strip():
                self.subject = line.partition("  ")[0].partition(": ")[0]
        return super().write(text)

    def add(self, label: str, *cells: str) -> None:
        what = f"{self.subject}: {label.strip()}" if label.startswith(" ") else label
        self.rows.append((self.section, what, *cells))

    def print_table(self) -> None:
        print("\n| Section | What | Target | Figure | Result |\n|---|---|---|---|---|", file=self)
        for row in self.rows:
            print(f"| {' | '.join(row)} |", file=self)


def judge(label: str, target: str, figure: str, is_met: bool) -> str:
    """Enters a figure in the summary, and returns the word for its own line."""
    if isinstance(sys.stdout, Summary):
        sys.stdout.add(label, target, figure, "met" if is_met else "**missed**")
    return "met" if is_met else "MISSED"


def print_heading(title: str, peer: str) -> None:
    print(f"\n{title}\n" + ROW.format("", "Loomview", peer, "ratio", "target", "").rstrip())


def print_figure(label: str, unit: str, ours: float, peers: float, target: float | None) -> None:
    """Less is better, and `target` is the least ratio of the peer's figure to ours."""
    ratio = peers / ours
    digits = 3 if unit == "s" else 0
    figure, theirs = (f"{value:,.{digits}f} {unit}" for value in (ours, peers))
    verdict = ("", "")
    if target is not None:
        allowed = theirs if target == 1 else (f"{peers / target:,.{digits}f} {unit} "
                                              f"({theirs} ÷ {target:g})")
        verdict = f"{target:g}x", judge(label, allowed, figure, ratio >= target)
    print(ROW.format(label, figure, theirs, f"{ratio:.1f}x", *verdict).rstrip())


def describe(name: str, trace: Path) -> str:
    return f"{name}, {trace.stat().st_size / 1e6:,.0f} MB"
