"""Converts stages to and from short phrases, such as "first 16 cases for 20 gens"."""

import re
from collections.abc import Iterable
from typing import Any

from gpengine.schema.settings import SettingError
from gpengine.stages.stage import Main, Pick, Stage

# Words that make a phrase read well, and mean nothing.
_PADDING = re.compile(r"\b(cases?|gens?|generations?|each|from|pass|main)\b")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")
_FOR = r"(?: for (?P<generations>\d+))?"
_UNTIL = r"(?: until (?P<percent>\d+(?:\.\d+)?) ?%)?"
_PHRASES = [
    rf"(?P<pick>{'|'.join(Pick)})?\s?(?P<cases>\d+)?{_FOR}{_UNTIL}",
    rf"(?P<first>\d+) ?(?:-|–|to) ?(?P<last>\d+){_FOR}{_UNTIL}",
    rf"(?P<parts>\d+) parts{_FOR}(?: then (?P<main>\w+))?",
    rf"(?P<ladder>ladder){_FOR}",
    rf"(?P<problem>[a-z][\w-]*){_FOR}",
]


def describe_stages(stages: Iterable[Stage]) -> str:
    """A phrase for each stage, with semicolons between them."""
    return "; ".join(map(_describe, stages))


def read_stages(text: str) -> list[dict[str, Any]]:
    """Parse phrases into the settings of each stage, as a study file would have them."""
    phrases = re.split("[;,]|then(?! *(?:select|evolved))", _THOUSANDS_COMMA.sub("", text))
    return [_read(phrase.strip()) for phrase in phrases if phrase.strip()]


def _describe(stage: Stage) -> str:
    allocation = ""
    if stage.generations is not None:
        unit = "gen" if stage.generations == 1 else "gens"
        allocation = f" for {stage.generations} {unit}"
    if stage.problem or stage.ladder:
        return (stage.problem or "ladder") + allocation
    if stage.parts:
        main = "select" if stage.main is Main.SELECT else "evolved main"
        return f"{stage.parts} parts{allocation} each then {main}"
    if stage.skip:
        cases = f"cases {stage.skip + 1}-{stage.skip + (stage.cases or 0)}"
    else:
        cases = f"{stage.pick}{' from' if stage.pick is Pick.AUTOMATIC else ''} {stage.cases} cases"
    saturation = f" until {100 * stage.saturation:.10g}% pass" if stage.saturation else ""
    return cases + allocation + saturation


def _read(phrase: str) -> dict[str, Any]:
    words = " ".join(_PADDING.sub("", phrase.lower()).split())
    words = re.sub(r"^auto\b", "automatic", words)
    words = re.sub(r"( until .*%)( for \d+)", r"\2\1", words)  # The patterns have "for" first.
    match = next(filter(None, (re.fullmatch(pattern, words) for pattern in _PHRASES)), None)
    if not match:
        raise SettingError("stages", f'cannot read "{phrase}"; see the examples below')
    settings: dict[str, Any] = {key: text for key, text in match.groupdict().items() if text}
    if "ladder" in settings:
        settings["ladder"] = True
    if "percent" in settings:
        if float(settings["percent"]) > 100:
            raise SettingError("stages", "at most 100% can pass")
        settings["saturation"] = float(f"{settings.pop('percent')}e-2")
    if "first" in settings:
        if not 1 <= int(settings["first"]) <= int(settings["last"]):
            raise SettingError("stages", "a range of cases counts up, from 1")
        settings["skip"] = int(settings.pop("first")) - 1
        settings["cases"] = int(settings.pop("last")) - settings["skip"]
    return settings
