"""Prints each figure beside its peer's."""
from pathlib import Path

ROW = "{:<34}{:>12}{:>12}{:>8}{:>8}  {}"


def print_heading(title: str, peer: str) -> None:
    print(f"\n{title}\n" + ROW.format("", "Loomview", peer, "ratio", "target", "").rstrip())


def print_figure(label: str, unit: str, ours: float, peers: float, target: float | None) -> None:
    """Less is better, and `target` is the least ratio of the peer's figure to ours."""
    ratio = peers / ours
    digits = 3 if unit == "s" else 0
    verdict = ("", "") if target is None else (f"{target:g}x", "met" if ratio >= target
                                               else "MISSED")
    print(ROW.format(label, f"{ours:,.{digits}f} {unit}", f"{peers:,.{digits}f} {unit}",
                     f"{ratio:.1f}x", *verdict).rstrip())


def describe(name: str, trace: Path) -> str:
    return f"{name}, {trace.stat().st_size / 1e6:,.0f} MB"
