from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """The folder of indexes, which is never the user's own."""
    home = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    return home / "loomview" / "indexes"


@pytest.fixture
def small(tmp_path):
    from harness import SMALL_RUN, paje, write
    return write(tmp_path / "small.paje", paje(SMALL_RUN))


@pytest.fixture
def otf2_archive(tmp_path):
    """The anchor of two ranks' run, in a folder of its own."""
    from harness import CLI, generate
    if not (Path(CLI).parents[1] / "readers/otf2.so").exists():
        pytest.skip("built without OTF2")
    (tmp_path / "archive").mkdir()
    return generate(tmp_path / "archive", "--format=otf2", "--ranks=2", "--records=400",
                    name="run.otf2")[0]
