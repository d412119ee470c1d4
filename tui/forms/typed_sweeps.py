"""Several values typed in one field: a list such as 3|7, or a range such as 2..10 by 2."""

import re
from collections.abc import Iterable, Sized
from decimal import Decimal
from math import prod
from typing import Any

from gpengine.schema.settings import SettingError
from gpengine.stages.phrases import read_stages
from tui.forms.typed_text import plain_number

MOST_MEMBERS = 1000

_NUMBER = r"\d+(?:\.\d+)?"
_RANGE = rf"({_NUMBER}) *\.\. *({_NUMBER})(?: *(?:by|step) *({_NUMBER}))?"
_IN_A_PHRASE = re.compile(rf"{_RANGE}|[\w.-]+(?: *\| *[\w.-]+)+")


def check_members(key: str, lists: Iterable[Sized]) -> None:
    """Refuse lists whose product is too large a sweep for the form."""
    if prod(map(len, lists)) > MOST_MEMBERS:
        raise SettingError(key, f"sweeps more than {MOST_MEMBERS:,}; use a study file")


def alternatives(key: str, text: str, commas_part_them: bool) -> list[str]:
    if commas_part_them:
        if re.search(r"(?<![\d,])[1-9]\d{0,2}(,[1-9]\d\d)+(?!,?\d)", text):
            raise SettingError(key, "for a list put a space after each comma; for a number, none")
        text = re.sub(r"\d+(,\d+)+", lambda digits: plain_number(digits[0]), text)
    values = []
    for part in filter(None, map(str.strip, re.split("[|,]" if commas_part_them else r"\|", text))):
        match = re.fullmatch(_RANGE, part)
        values += _range(key, *match.groups("1")) if match else [part]
        check_members(key, [values])
    if len({Decimal(it) if re.fullmatch(_NUMBER, it) else it for it in values}) < len(values):
        raise SettingError(key, "lists a value twice")
    return values or [text]


def swept_stages(text: str) -> tuple[list[dict[str, Any]], dict[str, list[Any]]]:
    """The stages with the first of each list, and the lists by their dotted keys."""
    options = [alternatives("stages", match[0], False) for match in _IN_A_PHRASE.finditer(text)]
    check_members("stages", options)

    def read_with(position: int, value: str) -> list[dict[str, Any]]:
        chosen = (value if n == position else each[0] for n, each in enumerate(options))
        return read_stages(_IN_A_PHRASE.sub(lambda _: next(chosen), text))

    first, lists = read_with(-1, ""), dict[str, list[Any]]()
    for position, values in enumerate(options):
        variants = [read_with(position, value) for value in values]
        if any(len(stages) != len(first) for stages in variants):
            raise SettingError("stages", f"{'|'.join(values)} changes the number of stages")
        varying = {
            (n, key)
            for stages in variants
            for n, (stage, original) in enumerate(zip(stages, first, strict=True))
            for key in stage.keys() | original.keys()
            if stage.get(key) != original.get(key)
        }
        if len(varying) > 1:
            raise SettingError("stages", f"{'|'.join(values)} changes more than one setting")
        lists |= {
            f"stages.{n}.{key}": [each[n].get(key) for each in variants] for n, key in varying
        }
    return first, lists


def _range(key: str, *numbers: str) -> list[str]:
    low, high, step = map(Decimal, numbers)
    if not step or high < low or (count := int((high - low) / step) + 1) > MOST_MEMBERS:
        raise SettingError(key, f"a range rises, in up to {MOST_MEMBERS:,} steps: 2..10 by 2")
    if count == 1 and high > low:
        raise SettingError(key, "the range needs a smaller step, such as 0..1 by 0.25")
    return [f"{(low + n * step).normalize():f}" for n in range(count)]
