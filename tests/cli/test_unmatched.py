"""Link halves that never find a partner need no more private memory than others."""
import json

from harness import paje, write
from test_bounded import capped

N_HALVES = 300_000


def count_problems(cache, trace):
    result = capped(cache, "info", trace, "--format=json")
    assert result.returncode == 0, result.stderr
    info = json.loads(result.stdout)
    return info["messages"], {problem["kind"]: problem["count"] for problem in info["problems"]}


def test_links_that_never_end_or_start(tmp_path):
    starts = "".join(f"StartLink {t} L 0 m a k{t}\n" for t in range(N_HALVES))
    ends = "".join(f"EndLink {N_HALVES + t} L 0 m b k{1000 * t}\n" for t in range(1000))
    trace = write(tmp_path / "lone.paje", paje(starts + ends))
    n_pairs = N_HALVES // 1000
    assert count_problems(tmp_path / "cache", trace) == (
        n_pairs, {"unmatched_link_start": N_HALVES - n_pairs, "unmatched_link_end": 1000 - n_pairs})
