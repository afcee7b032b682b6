"""A pytest plugin that prints TAP, so that meson counts each case."""
import itertools
import sys

numbers = itertools.count(1)


def skip_reason(report):
    return report.wasxfail if hasattr(report, "wasxfail") else report.longrepr[2]


def print_result(report):
    # meson takes any "#" for the start of a directive.
    name = report.nodeid.replace("#", "%23")
    status = "not ok" if report.failed else "ok"
    directive = f" # SKIP {skip_reason(report)}" if report.skipped else ""
    print(f"{status} {next(numbers)} {name}{directive}", flush=True)
    if report.failed:
        print(name, report.longreprtext, report.capstdout, report.capstderr, sep="\n",
              file=sys.stderr)


def pytest_configure(config):
    # pytest's assertion messages read this option of the terminal plugin, which is turned off.
    config.option.verbose = 0


def pytest_collectreport(report):
    if not report.passed:
        print_result(report)


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        print_result(report)


def pytest_sessionfinish():
    print(f"1..{next(numbers) - 1}")
