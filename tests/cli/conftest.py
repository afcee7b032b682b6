import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture
def small(tmp_path):
    from harness import SMALL_RUN, paje, write
    return write(tmp_path / "small.paje", paje(SMALL_RUN))
