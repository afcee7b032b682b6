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
