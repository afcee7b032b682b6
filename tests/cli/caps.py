"""Runs loomview-cli under caps on memory and time."""
import resource

from harness import run
from sanitized import IS_SANITIZED

MB = 1 << 20
# Far less than 100,000 nested calls of any function would take.
STACK = MB


def capped(*arguments, megabytes=512, seconds=10, **options):
    """The cap on time counts processor time, so a busy machine does not reach it."""
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if IS_SANITIZED else 1),) * 2)
        resource.setrlimit(resource.RLIMIT_STACK, (STACK,) * 2)
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MB,) * 2)

    return run(*arguments, preexec_fn=limit, env={"LOOMVIEW_THREADS": "2"}, **options)


def capped_output(*arguments, **caps):
    result = capped(*arguments, **caps)
    assert result.returncode == 0, result.stderr[-1000:]
    return result.stdout
