import io

from report import Summary


def test_a_figure_is_named_after_a_heading_that_follows_an_empty_line():
    summary = Summary(io.BytesIO())
    print("earlier subject  1 s", file=summary)
    print("\nLaunch\n      target", file=summary)
    summary.add("  small", "300 ms", "200 ms", "met")
    assert summary.rows == [("", "Launch: small", "300 ms", "200 ms", "met")]
