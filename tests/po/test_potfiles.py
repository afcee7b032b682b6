import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
TRANSLATABLE = re.compile(r'\b(_|N_|C_|NC_|ngettext)\(|translatable="yes"')


def test_potfiles_lists_exactly_the_files_with_translatable_text():
    sources = [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("resources/**/*.ui")]
    translatable = [path for path in sources if TRANSLATABLE.search(path.read_text())]
    expected = sorted(str(path.relative_to(ROOT))
                      for path in [*translatable, *ROOT.glob("data/*.in")])
    assert sorted((ROOT / "po/POTFILES").read_text().split()) == expected
