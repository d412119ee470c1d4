"""Parses a parameter sweep typed in a field: a list such as 3|7, or a range such as 2..10 by 2."""

import re
from collections.abc import Iterable, Sized
from decimal import Decimal
from math import prod
from typing import Any

from gpengine.schema.settings import SettingError
from gpengine.stages.phrases import read_stages
from tui.forms.parse_text import plain_number

MAX_MEMBERS = 1000

_NUMBER = r"\d+(?:\.\d+)?"
_RANGE = rf"({_NUMBER}) *\.\. *({_NUMBER})(?: *(?:by|step) *({_NUMBER}))?"
_RANGE_OR_LIST = re.compile(rf"{_RANGE}|[\w.-]+(?: *\| *[\w.-]+)+")
# Such as 100,200, which could be one number or two.
_AMBIGUOUS_COMMAS = r"(?<![\d,])[1-9]\d{0,2}(,[1-9]\d\d)+(?!,?\d)"


def check_sweep_size(key: str, lists: Iterable[Sized]) -> None:
    """Refuse lists whose product is too large a sweep for the form."""
    if prod(map(len, lists)) > MAX_MEMBERS:
        raise SettingError(key, f"sweeps more than {MAX_MEMBERS:,}; use a study file")


def parse_sweep_values(key: str, text: str, split_on_commas: bool) -> list[str]:
    """Split a field's text into the values to sweep, with each range written out."""
    if split_on_commas:
        if re.search(_AMBIGUOUS_COMMAS, text):
            raise SettingError(key, "for a list put a space after each comma; for a number, none")
        text = re.sub(r"\d+(,\d+)+", lambda digits: plain_number(digits[0]), text)
    separator = "[|,]" if split_on_commas else r"\|"
    values = []
    for part in map(str.strip, re.split(separator, text)):
        if match := re.fullmatch(_RANGE, part):
            values += _range(key, *match.groups(default="1"))  # The step is 1 unless given.
        elif part:
            values.append(part)
        check_sweep_size(key, [values])
    distinct = {Decimal(value) if re.fullmatch(_NUMBER, value) else value for value in values}
    if len(distinct) < len(values):
        raise SettingError(key, "lists a value twice")
    return values or [text]


def parse_swept_stages(text: str) -> tuple[list[dict[str, Any]], dict[str, list[Any]]]:
    """Parse a phrase of stages in which some words may be lists or ranges.

    Return the stages with the first value of each list, and the swept values by their dotted keys.
    """
    lists = [
        parse_sweep_values("stages", match[0], False) for match in _RANGE_OR_LIST.finditer(text)
    ]
    check_sweep_size("stages", lists)
    first_values = [values[0] for values in lists]

    def read_with(values: list[str]) -> list[dict[str, Any]]:
        remaining = iter(values)
        return read_stages(_RANGE_OR_LIST.sub(lambda _: next(remaining), text))

    first = read_with(first_values)
    swept: dict[str, list[Any]] = {}
    # Vary one list at a time, to find which setting it stands for.
    for position, values in enumerate(lists):
        before, after = first_values[:position], first_values[position + 1 :]
        variants = [read_with([*before, value, *after]) for value in values]
        if any(len(stages) != len(first) for stages in variants):
            raise SettingError("stages", f"{'|'.join(values)} changes the number of stages")
        varying = _varying_settings(first, variants)
        if len(varying) > 1:
            raise SettingError("stages", f"{'|'.join(values)} changes more than one setting")
        for index, key in varying:
            swept[f"stages.{index}.{key}"] = [stages[index].get(key) for stages in variants]
    return first, swept


def _varying_settings(
    first: list[dict[str, Any]], variants: list[list[dict[str, Any]]]
) -> set[tuple[int, str]]:
    """The stage index and key of each setting in which some variant differs from `first`."""
    varying = set()
    for stages in variants:
        for index, (stage, original) in enumerate(zip(stages, first, strict=True)):
            for key in stage.keys() | original.keys():
                if stage.get(key) != original.get(key):
                    varying.add((index, key))
    return varying


def _range(key: str, *numbers: str) -> list[str]:
    low, high, step = map(Decimal, numbers)
    count = int((high - low) / step) + 1 if step and high >= low else 0
    if not 1 <= count <= MAX_MEMBERS:
        raise SettingError(key, f"a range rises, in up to {MAX_MEMBERS:,} steps: 2..10 by 2")
    if count == 1 and high > low:
        raise SettingError(key, "the range needs a smaller step, such as 0..1 by 0.25")
    return [f"{(low + n * step).normalize():f}" for n in range(count)]
