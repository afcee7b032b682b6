"""The launch benchmark takes no other picture for the timeline."""
import pytest

from screen import find_time_drawn
from workspace import BenchError

BLACK, GREY, BLUE, ORANGE = b"\0\0\0\0", b"\xee\xee\xee\0", b"\xcc\x88\x44\0", b"\x33\x99\xee\0"
BLANK = BLACK * 2000
PROGRESS = GREY * 980 + BLUE * 20 + BLACK * 1000
HALF_DRAWN = GREY * 600 + BLUE * 400 + BLACK * 1000
TIMELINE = GREY * 200 + BLUE * 600 + ORANGE * 200 + BLACK * 1000


def test_a_progress_screen_is_no_timeline():
    with pytest.raises(BenchError):
        find_time_drawn([(0, BLANK), (1, PROGRESS)])


def test_only_the_complete_timeline_counts():
    assert find_time_drawn([(0, BLANK), (1, PROGRESS), (2, HALF_DRAWN), (3, TIMELINE)]) == 3


def test_a_later_change_of_a_few_pixels_does_not_count():
    assert find_time_drawn([(0, BLANK), (1, TIMELINE), (2, BLUE * 3 + TIMELINE[12:])]) == 1
