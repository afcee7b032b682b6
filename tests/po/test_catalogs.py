"""Each language against the text that the sources hold now."""
import gettext
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from locales import BUILD, LOCALES

ROOT = Path(__file__).parents[2]
KEYWORDS = ["_", "N_", "C_:1c,2", "NC_:1c,2", "g_dngettext:2,3"]
DESIGNS = sorted(ROOT.glob("resources/**/*.ui"))
SHOWN = {"label", "title", "subtitle", "text", "tooltip-text", "placeholder-text",
         "secondary-text", "AtkObject::accessible-name", "AtkObject::accessible-description"}
each_language = pytest.mark.parametrize("language", LOCALES)


def assert_succeeds(*command):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    path = tmp_path_factory.mktemp("po") / "loomview.pot"
    assert_succeeds("xgettext", "--from-code=UTF-8", "--files-from=po/POTFILES", "-o", path,
                    *(f"--keyword={keyword}" for keyword in KEYWORDS))
    return path


def mnemonic(label):
    return label.partition("_")[2][:1].lower()


def labels(menu):
    """Those of the menu's own items, which share one set of mnemonics."""
    for child in menu:
        if child.tag == "section":
            yield from labels(child)
        elif child.tag in ("item", "submenu"):
            yield from (label.text for label in child.findall("attribute[@name='label']"))


def test_every_catalog_is_built_and_tested():
    listed = re.findall(r"^\w+", (ROOT / "po/LINGUAS").read_text(), re.MULTILINE)
    assert listed == sorted(path.stem for path in ROOT.glob("po/*.po")) == sorted(LOCALES)


def test_all_words_in_the_designs_are_translatable():
    assert [(design.name, element.text) for design in DESIGNS
            for element in ElementTree.parse(design).iter()
            if (element.tag == "item" or element.get("name", "").replace("_", "-") in SHOWN)
            and re.search("[a-z]{4}", element.text or "") and element.text != "Loomview"
            and element.get("translatable") != "yes"] == []


@each_language
def test_a_language_is_complete(language, template):
    assert_succeeds("msgcmp", "--no-fuzzy-matching", f"po/{language}.po", template)


@each_language
def test_formats_and_plural_forms_are_right(language):
    assert_succeeds("msgfmt", "--check", "-o", "/dev/null", f"po/{language}.po")


@each_language
def test_menus_keep_their_mnemonics_apart(language):
    translate = gettext.translation("loomview", BUILD / "po", [language]).gettext
    menus = [menu for design in DESIGNS for menu in ElementTree.parse(design).iter()
             if menu.tag in ("menu", "submenu")]
    assert menus
    for menu in menus:
        translated = [translate(label) for label in labels(menu) if mnemonic(label)]
        keys = set(map(mnemonic, translated)) - {""}
        assert len(keys) == len(translated), translated
