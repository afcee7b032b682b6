"""Figures as poppler and librsvg see them."""
import io
import itertools
import random
import re
import resource
import signal
import subprocess
import time
from collections import Counter
from xml.etree import ElementTree

import pytest
from harness import SMALL_RUN, assert_refused, generate, output, paje, run, write
from PIL import Image, ImageStat

COLUMN = ["--preset=one-column"]
BARE = ["--bare", "--size=88mmx20mm", "--color=a=#ff0000", "--color=b=#0000ff"]
AWKWARD = ["<b>&amp;</b>", "a)b(\\", "Ωμέγα→∑", "שלום", "计算😀", "#surface7", "x" * 400]


def tool(*arguments):
    return subprocess.run(list(map(str, arguments)), check=True, capture_output=True).stdout


def make(trace, ending, *options, **keywords):
    path = trace.with_name("figure." + ending)
    output("render", trace, "-o", path, *options, **keywords)
    return path


def pixels(path, dpi):
    png = (tool("pdftoppm", "-r", dpi, "-png", path) if path.suffix == ".pdf"
           else tool("rsvg-convert", "-d", dpi, "-p", dpi, "-b", "white", path))
    return Image.open(io.BytesIO(png)).convert("RGB")


def words(pdf):
    """Each with its left, top, right and bottom, in points."""
    page = ElementTree.fromstring(tool("pdftotext", "-bbox", pdf, "-"))
    return [(word.text, [float(word.get(side)) for side in ("xMin", "yMin", "xMax", "yMax")])
            for word in page.iter("{http://www.w3.org/1999/xhtml}word")]


def has_image(path):
    return re.search(rb"/Subtype /Image|<image", path.read_bytes()) is not None


def states(folder, names):
    """Both ranks go through the states, one a second."""
    lines = [f'SetState {second} S {rank} "{name}"' for second, name in enumerate(names)
             for rank in "ab"]
    ends = [f"DestroyContainer {len(names)} N {node}" for node in ("n0", "n1")]
    return write(folder / "run.paje", paje("\n".join(lines + ends)))


@pytest.fixture
def small(tmp_path):
    return write(tmp_path / "run.paje", paje(SMALL_RUN))


@pytest.mark.parametrize("options, width, height", [
    (COLUMN, 88, 60), (["--preset=two-columns"], 180, 75), (["--size=120.5mmx33mm"], 120.5, 33)])
def test_sizes_are_in_millimetres(small, options, width, height):
    points = re.search(r"Page size: +(\S+) x (\S+)",
                       tool("pdfinfo", make(small, "pdf", *options)).decode()).groups()
    assert [float(side) / 72 * 25.4 for side in points] == pytest.approx([width, height], abs=0.01)
    svg = ElementTree.parse(make(small, "svg", *options)).getroot()
    assert (svg.get("width"), svg.get("height")) == (f"{width}mm", f"{height}mm")
    png = Image.open(make(small, "png", *options, "--dpi=254"))
    assert png.size == (width * 10, height * 10)
    assert png.info["dpi"] == pytest.approx((254, 254))


@pytest.mark.parametrize("font, embedded", [("Cantarell", "Cantarell"),
                                            ("DejaVu Serif", "DejaVuSerif")])
def test_fonts_are_embedded_and_never_type_3(tmp_path, font, embedded):
    pdf = make(states(tmp_path, AWKWARD), "pdf", "--font", font, "--title=Größe <1>")
    fonts = tool("pdffonts", pdf).decode().splitlines()[2:]
    assert embedded in fonts[0]
    assert all(line.split()[-5] == "yes" and "Type 3" not in line for line in fonts)
    assert {"Größe", "<1>", *AWKWARD[:3]} <= {text for text, _ in words(pdf)}


def test_names_are_only_outlines_in_svg(tmp_path):
    svg = ElementTree.parse(make(states(tmp_path, AWKWARD), "svg", "--title=</svg>"))
    assert "".join(svg.getroot().itertext()).strip() == ""


@pytest.mark.parametrize("points", [6, 9])
def test_text_has_one_size_and_never_touches(tmp_path, points):
    trace, _ = generate(tmp_path, "--ranks=48", "--records=4000")
    pdf = make(trace, "pdf", *COLUMN, f"--font-size={points}", "--title=Halo")
    page = tool("pdftohtml", "-xml", "-i", "-zoom", "1", "-stdout", pdf).decode()
    assert set(re.findall(r'<fontspec id="\d+" size="(\d+)"', page)) == {str(points)}
    boxes = [box for _, box in words(pdf)]
    assert len(boxes) > 15
    assert all(0 <= box[0] and box[2] <= 88 / 25.4 * 72 for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or abs(a[3] - b[3]) >= 0.99 * points


def test_the_legend_has_the_states_in_range(tmp_path):
    trace = states(tmp_path, ["before"] + ["one", "two"] * 20 + ["after"])
    names = {"before", "one", "two", "after"}

    def listed(*options):
        return names & {text for text, _ in words(make(trace, "pdf", *COLUMN, *options))}

    assert listed() == names
    assert listed("--from=1", "--to=41") == {"one", "two"}
    assert listed("--no-legend") == set()


@pytest.mark.parametrize("ending", ["pdf", "svg"])
@pytest.mark.parametrize("dpi", [72, 97, 150, 600])
def test_no_paper_shows_between_states(tmp_path, ending, dpi):
    figure = make(states(tmp_path, "aab" * 23), ending, *BARE)
    image = pixels(figure, dpi)
    assert not has_image(figure)
    assert image.crop((1, 1, image.width - 2, image.height - 2)).getextrema()[1] <= (0, 2)


@pytest.mark.parametrize("ending", ["pdf", "svg"])
@pytest.mark.parametrize("repeats", [5, 5000])
def test_area_is_time(tmp_path, ending, repeats):
    figure = make(states(tmp_path, "aaab" * repeats), ending, *BARE)
    assert has_image(figure) == (repeats > 5)
    assert ImageStat.Stat(pixels(figure, 600)).mean == pytest.approx([191, 0, 64], abs=3)


@pytest.mark.parametrize("n_states", [2, 4, 6, 12])
def test_greys_stay_apart(tmp_path, n_states):
    trace = states(tmp_path, [f"s{i}" for i in range(n_states)])
    image = Image.open(make(trace, "png", "--palette=grey", "--bare", "--size=120x8"))
    greys = sorted(Counter(image.convert("RGB").getdata()))
    assert len(greys) == min(n_states, 6)
    assert all(b[0] - a[0] >= 30 for a, b in zip(greys, greys[1:] + [(255,)]))
    whole = pixels(make(trace, "pdf", "--palette=grey", *COLUMN), 100)
    assert all(red == green == blue for red, green, blue in whole.getdata())


@pytest.mark.parametrize("records", [600, 200_000])
def test_the_same_input_gives_the_same_bytes(tmp_path, records):
    trace, _ = generate(tmp_path, "--ranks=300" if records > 600 else "--ranks=4",
                        f"--records={records}")

    def make_all(threads):
        return [make(trace, ending, *COLUMN, env={"LOOMVIEW_THREADS": threads}).read_bytes()
                for ending in ("pdf", "svg", "png")]

    first = make_all("1")
    time.sleep(1)
    assert make_all("7") == first


@pytest.mark.parametrize("ending", ["pdf", "svg"])
def test_noise_stays_under_2_mb(tmp_path, ending):
    dice = random.Random(1)
    lines = [f"CreateContainer 0 r{rank} R n0 r{rank}" for rank in range(700)]
    lines += [f"SetState {second + dice.random():.3f} S r{rank} s{dice.randrange(60)}"
              for second in range(900) for rank in range(700)]
    trace = write(tmp_path / "run.paje", paje("\n".join(lines)))
    assert 1e6 < make(trace, ending, "--preset=two-columns").stat().st_size < 2e6


@pytest.mark.parametrize("ending", ["pdf", "svg"])
def test_noise_between_the_samples_stays_under_2_mb(tmp_path, ending):
    dice = random.Random(1)
    lines = [f"CreateContainer 0 r{rank} R n0 r{rank}" for rank in range(700)]
    lines += [f"SetState {second + dice.random():.3f} S r{rank} s{dice.randrange(60)}"
              for second in range(800) if not 90 < second % 200 < 120 for rank in range(700)]
    trace = write(tmp_path / "run.paje", paje("\n".join(lines)))
    assert 1e6 < make(trace, ending, "--preset=two-columns").stat().st_size < 2e6


def test_a_large_trace_that_packs_well_keeps_its_resolution(tmp_path):
    lines = [f"CreateContainer 0 r{rank} R n0 r{rank}" for rank in range(700)]
    lines += [f"SetState {second} S r{rank} s{second % 7}"
              for second in range(400) for rank in range(700)]
    figure = make(write(tmp_path / "run.paje", paje("\n".join(lines))), "pdf",
                  "--preset=two-columns")
    images = subprocess.check_output(["pdfimages", "-list", figure], text=True).splitlines()[2:]
    assert [image.split()[-4:-2] for image in images] == [["300", "300"]]


def test_a_full_disk_leaves_the_old_figure(small):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    old = write(small.with_name("figure.pdf"), "old")
    assert_refused(run("render", small, "-o", old, preexec_fn=fill_disk), 1, "figure.pdf")
    assert old.read_text() == "old"
    assert sorted(small.parent.iterdir()) == [old, small]
