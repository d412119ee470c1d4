"""Numbers as people read them. The screen and the text exports share these."""

from collections.abc import Callable
from math import floor, isinf, log10

from gpengine.stats import Interval

ABSENT = "–"
Format = Callable[[float], str]


def amount(value: float) -> str:
    """Three significant figures: 512, 2,870, 41.3k, 3.90M."""
    rounded = float(f"{value:.3g}")
    for size, least, letter in (
        (1e12, 1e12, "T"),
        (1e9, 1e9, "G"),
        (1e6, 1e6, "M"),
        (1e3, 1e4, "k"),
    ):
        if least <= rounded < float("inf"):
            return ratio(rounded / size) + letter
    return ratio(rounded)


def ratio(value: float) -> str:
    """Three significant figures, or two below 1: 0.043, 0.87, 2.10, 15.2."""
    if isinf(value):
        return "∞"
    if value == 0:
        return "0"
    figures = 3 if value >= 0.995 else 2
    rounded = float(f"{value:.{figures}g}")
    return f"{rounded:,.{max(0, figures - 1 - floor(log10(rounded)))}f}"


def percent(share: float) -> str:
    """Without the sign. Only none rounds to 0, and only all to 100."""
    if share in (0, 1):
        return f"{100 * share:.0f}"
    decimals = max(1, -floor(log10(100 * min(share, 1 - share)) + 1e-9))
    return f"{100 * share:.{decimals}f}"


def percentage(share: float) -> str:
    return f"{percent(share)}%"


def level(confidence: float) -> str:
    return f"{100 * confidence:.10g}%"


def point(interval: Interval, form: Format) -> str:
    return ABSENT if interval.estimate is None else form(interval.estimate)


def span(interval: Interval, form: Format) -> str:
    return f"{form(interval.low)}–{form(interval.high)}"


def with_limits(interval: Interval, form: Format) -> str:
    if interval.estimate is not None:
        return f"{form(interval.estimate)} ({span(interval, form)})"
    if isinf(interval.high):
        return f"over {form(interval.low)}" if interval.low else ABSENT
    return f"under {form(interval.high)}" if interval.low == 0 else span(interval, form)


def proportion(interval: Interval) -> str:
    if interval.estimate is None:
        return ABSENT
    return f"{percentage(interval.estimate)} ({span(interval, percent)})"


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
