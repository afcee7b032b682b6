"""People read their own language, and scripts get the same bytes in all."""
import os
import subprocess
from pathlib import Path

import pytest
from cli.harness import SMALL_RUN, output, paje, run, write
from locales import BUILD, LOCALES, UNINSTALLED, speaking

# A word of the program, of its library and of a plugin.
WORDS = {"de": ("Dauer", "kein Ende", "nie erzeugt"),
         "es": ("Duración", "no tiene fin", "nunca se creó"),
         "fr": ("Durée", "pas de fin", "jamais été créé"),
         "pt_BR": ("Duração", "não tem fim", "nunca foi criado")}
FILES = {"paje": "run.paje", "paraver": "run.prv", "otf2": "run/traces.otf2"}
TABLES = [["info"], ["profile"], ["profile", "--by=container"],
          ["profile", "--by=path", "--from=0.0001s", "--to=87.5%"], ["messages"]]
FOR_SCRIPTS = [["dump"], *([*table, f"--format={name}"] for table in TABLES
                           for name in ("csv", "json"))]


@pytest.fixture
def faulty(tmp_path):
    return write(tmp_path / "faulty.paje", paje(SMALL_RUN + """
        StartLink 10 L 0 halo a k2
        PushState 10 S nobody main
        TraceFile 0 0 absent.paje"""))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir",
                    folder / "first"], check=True)
    [program] = folder.glob("**/bin/loomview-cli")
    return program.parents[1].rename(folder / "moved") / "bin/loomview-cli"


def assert_scripts_get_the_same(trace, language):
    english = {"LC_ALL": "C"}
    foreign = english | speaking(language) | UNINSTALLED
    for command, *options in FOR_SCRIPTS:
        assert (output(command, trace, *options, env=foreign) ==
                output(command, trace, *options, env=english)), (command, options)


@pytest.mark.parametrize("language", LOCALES)
def test_a_moved_installation_speaks(installed, faulty, language):
    result = run("info", faulty, program=installed,
                 env=speaking(language) | {"LD_LIBRARY_PATH": ""})
    title, of_library, of_plugin = WORDS[language]
    assert title in result.stdout and "10,0 s" in result.stdout
    assert of_library in result.stderr and of_plugin in result.stderr


@pytest.mark.parametrize("language", LOCALES)
def test_problems_are_the_same_for_scripts(faulty, language):
    assert "No such file" in output("info", faulty, "--format=json")
    assert_scripts_get_the_same(faulty, language)


def test_problems_beside_a_table_are_for_people(faulty):
    result = run("profile", faulty, "--format=csv", env=speaking("de") | UNINSTALLED)
    assert "nie erzeugt" in result.stderr


@pytest.mark.parametrize("language", ["de", "fr"])
@pytest.mark.parametrize("is_cut", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_each_format_reads_the_same(tmp_path, name, is_cut, language):
    if not (BUILD / f"src/readers/{name}.so").exists():
        pytest.skip("this reader is not built")
    trace = tmp_path / FILES[name]
    subprocess.run([os.environ["LOOMVIEW_GENERATE"], "--ranks=4", "--records=2000",
                    "--format", name, "-o", trace], check=True)
    if is_cut:
        records = next(tmp_path.glob("**/*.evt"), trace)
        os.truncate(records, records.stat().st_size * 2 // 3)
        assert '"message"' in output("info", trace, "--format=json")
    assert_scripts_get_the_same(trace, language)


def test_the_sample_reads_the_same():
    assert_scripts_get_the_same(Path(__file__).parents[2] / "resources/sample/sample.paje", "de")


@pytest.mark.parametrize("start", ["1.5", "1,5"])
def test_a_time_is_typed_with_a_point_or_as_it_is_shown(faulty, start):
    assert "1,50 s" in output("profile", faulty, f"--from={start}", "--to=3", env=speaking("de"))


@pytest.mark.parametrize("ending", ["pdf", "svg", "png"])
def test_a_figure_without_words_is_the_same(faulty, tmp_path, ending):
    view = write(tmp_path / "figure.loomview", f"""
        <loomview version="1">
          <trace relative="{faulty.name}"/>
          <figure width="88.5" height="40.25" unit="mm"/>
        </loomview>""")
    figures = [tmp_path / f"{name}.{ending}" for name in ("english", "german")]
    for figure, env in zip(figures, ({}, speaking("de") | UNINSTALLED)):
        output("render", view, "--bare", "--no-legend", "--font-size=7.5", "-o", figure, env=env)
    assert figures[0].read_bytes() == figures[1].read_bytes()
