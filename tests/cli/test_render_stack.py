"""render with several runs above each other, and with saved comparisons."""
from pathlib import Path

import pytest
from harness import SMALL_RUN, assert_refused, generate, output, paje, run, write

FIXTURE = Path(__file__).parents[1] / "render" / "version-2.loomview"
PREDICTION = '<prediction><option name="scale" value="solve=0.5"/></prediction>'


def picture(source, *arguments):
    path = source.with_name("picture.png")
    output("render", source, *arguments, "--size=400x300", "-o", path)
    return path.read_bytes()


def view(small, body):
    return write(small.with_name("v.loomview"), f'<loomview version="2">{body}</loomview>')


def test_aligning_at_a_call_equals_its_offsets(small):
    other = write(small.with_name("other.paje"), paje(SMALL_RUN.replace("MPI_Send", "PMPI_Send")))
    aligned = picture(small, other, "--align=MPI_Send:1", "--from=-1s")
    assert aligned == picture(small, other, "--offset=-2s", "--offset=-2s", "--from=-1s")
    assert aligned != picture(small, other, "--align=start", "--from=-1s")
    assert picture(small, other, "--bare") == picture(small, small, "--bare")


@pytest.mark.parametrize("options", [[], ["--overlay=waits"], ["--palette=grey"], ["--flame"]])
def test_the_range_may_lie_in_one_run_only(small, options):
    late = picture(small, small, "--offset=20s", "--from=21s", *options)
    assert late == picture(small, small, "--offset=200%", "--from=70%", *options)


@pytest.mark.parametrize("option, status, word", [
    ("--align=solve:0", 2, "from 1"), ("--align=solve:9", 1, "number 1"),
    ("--align=ns::f", 1, "ns::f"), ("--offset=soon", 2, "soon"), ("--from=11s", 1, "nothing")])
def test_refusals(small, option, status, word):
    assert_refused(run("render", small, small, option, "-o", small.with_name("x.png")),
                   status, word)


def test_single_and_bundled_arrows_share_a_key(small, tmp_path):
    dense, _ = generate(tmp_path, "--ranks=8", "--records=20000")
    figure = tmp_path / "both.pdf"
    output("render", small, dense, "--to=100%", "--preset=two-columns", "-o", figure)
    text = output(figure, "-", program="pdftotext")
    assert text.count(" message") == 1 and "bundled" in text


def test_one_run_cannot_be_aligned(small):
    assert_refused(run("render", small, "--offset=1s", "-o", small.with_name("x.png")), 2, "two")


def test_a_saved_comparison_draws_its_stack_and_its_charts(small):
    other = write(small.with_name("other.paje"), paje(SMALL_RUN.replace("solve", "smooth")))
    saved = view(small, '<trace relative="small.paje"/><compared><trace relative="other.paje"/>'
                        '<time><axis zero="-3"/></time></compared>')
    assert picture(saved) == picture(small, other, "--offset=3s")
    assert picture(saved, "--view=compare") == picture(small, other, "--view=compare")
    assert picture(saved, "--view=compare") != picture(small, small, "--view=compare")
    other.unlink()
    assert_refused(run("render", saved, "-o", small.with_name("x.png")), 1, "other.paje")


def test_a_prediction_is_replayed(small):
    saved = view(small, f'<trace relative="small.paje">{PREDICTION}</trace>')
    assert picture(saved) != picture(small)
    saved = view(small, f'<trace relative="small.paje">{PREDICTION.replace("scale", "x")}</trace>')
    assert_refused(run("render", saved, "-o", small.with_name("x.png")), 1, "name")


def test_the_fixture_of_version_2_opens_whole(small):
    expected = picture(view(small, '<trace relative="small.paje"/><compared>'
                                   f'<trace relative="small.paje">{PREDICTION}</trace></compared>'),
                       "--offset=4s", "--from=1s", "--to=6s")
    assert picture(write(small.with_name("f.loomview"), FIXTURE.read_text())) == expected
