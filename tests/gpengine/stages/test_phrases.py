import pytest
from hypothesis import given

from gpengine import Stage
from gpengine.schema.settings import SettingError
from gpengine.stages.phrases import describe_stages, read_stages
from tests.gpengine.strategies import experiments


def read(text):
    return tuple(map(Stage.checked, read_stages(text)))


@given(experiments())
def test_what_is_shown_can_be_read_back(experiment):
    assert read(describe_stages(experiment.stages)) == experiment.stages


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("16 for 20", {"cases": 16, "generations": 20}),
        (" First 16 cases  for 20 generations; ", {"cases": 16, "generations": 20}),
        ("first 1,024 for 1,000", {"cases": 1024, "generations": 1000}),
        ("9-16 for 10 until 7%", {"cases": 8, "skip": 8, "generations": 10, "saturation": 0.07}),
        ("automatic", {"cases": 8, "pick": "automatic"}),
        ("redrawn 16", {"cases": 16, "pick": "redrawn"}),
        ("8 until 25% for 5", {"cases": 8, "generations": 5, "saturation": 0.25}),
        ("ladder", {"ladder": True}),
        ("half-adder-1 for 10", {"problem": "half-adder-1", "generations": 10}),
        ("4 parts for 9 then select", {"parts": 4, "generations": 9, "main": "select"}),
    ],
)
def test_phrases_as_people_type_them(text, settings):
    assert read(text) == (Stage(**settings),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("16, 20", "generations: is required"),
        ("16 20", 'cannot read "16 20"'),
        ("9-3 for 1", "counts up"),
    ],
)
def test_an_unclear_phrase_is_refused(text, message):
    with pytest.raises(SettingError, match=message):
        read(text)
