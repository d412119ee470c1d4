import pytest

from gpengine.schema.settings import SettingError
from tui.forms.parse_sweeps import parse_sweep_values, parse_swept_stages


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("7", "7"),
        ("1,000", "1000"),
        ("3|7", "3 7"),
        ("3,7", "3 7"),
        ("500, 1,000 | 2,000", "500 1000 2000"),
        ("2..5", "2 3 4 5"),
        ("0 .. 0.3 step 0.1, 1", "0 0.1 0.2 0.3 1"),
        ("100..1,000 by 400", "100 500 900"),
    ],
)
def test_lists_and_ranges(text, values):
    assert parse_sweep_values("key", text, split_on_commas=True) == values.split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3|3", "twice"),
        ("5..2", "rises"),
        ("1..9 by 0", "rises"),
        ("1..99999999999999", "up to 1,000 steps"),
        ("0.1..0.9", "smaller step"),
        ("2|02", "twice"),
        ("50,100", "a space after each comma"),
        ("100,200,500", "a space after each comma"),
    ],
)
def test_unclear_lists_are_refused(text, message):
    with pytest.raises(SettingError, match=message):
        parse_sweep_values("key", text, split_on_commas=True)


def test_each_list_in_a_phrase_sweeps_its_own_setting():
    _, lists = parse_swept_stages(
        "even-2-parity|even-3-parity for 5; first 8 for 5..15 by 5 until 0|25%"
    )
    assert lists == {
        "stages.0.problem": ["even-2-parity", "even-3-parity"],
        "stages.1.generations": ["5", "10", "15"],
        "stages.1.saturation": [0, 0.25],
    }
