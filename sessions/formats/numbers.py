"""Numbers as people read them. The screen and the text exports share these."""

import re
from collections.abc import Callable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import floor, inf, isinf, log10

from gpengine.stats import Interval

ABSENT = "–"
Format = Callable[[float], str]

# Each letter's size, and the least value that is written with it.
_LETTERS = {"T": (1e12, 1e12), "G": (1e9, 1e9), "M": (1e6, 1e6), "k": (1e3, 1e4)}


def amount(value: float) -> str:
    """Three significant figures: 512, 2,870, 41.3k, 3.90M."""
    rounded = float(f"{value:.3g}")
    for letter, (size, least) in _LETTERS.items():
        if least <= abs(rounded) < 1e15:
            return ratio(rounded / size) + letter
    return ratio(rounded)


def brief(value: float) -> str:
    """For round numbers on an axis: 0.5, 20, 2,500, 40k."""
    return re.sub(r"\.\d+", lambda decimals: decimals[0].rstrip("0").rstrip("."), amount(value))


def ratio(value: float) -> str:
    """Three significant figures, or two below 1: 0.043, 0.87, 2.10, 15.2."""
    return _significant(value, 3 if abs(value) >= 0.995 else 2)


def rounded_down(value: float) -> str:
    """A ratio that stays true after the words "at least"."""
    return ratio(_rounded(value, ROUND_FLOOR))


def precise(value: float) -> str:
    """For means, whose limits are close together."""
    return amount(value) if abs(value) >= 1e5 else _significant(value, 4 if abs(value) >= 1 else 3)


def percent(share: float) -> str:
    """Without the percent sign. Only none rounds to 0, and only all to 100."""
    if abs(share) in (0, 1):
        return f"{100 * share + 0.0:.0f}"
    decimals = max(1, -floor(log10(100 * min(abs(share), 1 - abs(share))) + 1e-9))
    if decimals > 5:
        return ">99.99999" if abs(share) > 0.5 else f"{100 * share:.0e}"
    return f"{100 * share:.{decimals}f}"


def percentage(share: float) -> str:
    return f"{percent(share)}%"


def p_value(p: float | None) -> str:
    return ABSENT if p is None else "<0.001" if p < 0.001 else _significant(p, 2)


def level(confidence: float) -> str:
    return f"{100 * confidence:.10g}%"


def point(interval: Interval, form: Format) -> str:
    return ABSENT if interval.estimate is None else form(interval.estimate)


def span(interval: Interval, form: Format) -> str:
    return f"{form(interval.low)}{' to ' if interval.low < 0 else '–'}{form(interval.high)}"


def with_limits(interval: Interval, form: Format) -> str:
    has_low, has_high = interval.low not in (0, -inf), interval.high < inf
    if interval.estimate is not None:
        is_unbounded = interval.low == -inf and not has_high
        return (
            f"{form(interval.estimate)} ({'no limits' if is_unbounded else span(interval, form)})"
        )
    if has_low and has_high:
        return span(interval, form)
    if has_low:
        return f"over {form(_rounded(interval.low, ROUND_FLOOR))}"
    return f"under {form(_rounded(interval.high, ROUND_CEILING))}" if has_high else ABSENT


def limits_alone(interval: Interval, form: Format) -> str:
    """To stand under the estimate."""
    return with_limits(interval, form) if interval.estimate is None else span(interval, form)


def proportion(interval: Interval) -> str:
    if interval.estimate is None:
        return ABSENT
    return f"{percentage(interval.estimate)} ({span(interval, percent)})"


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _rounded(value: float, direction: str) -> float:
    context = Context(prec=3 if abs(value) >= 1 else 2, rounding=direction)
    return float(context.create_decimal(str(value)))


def _significant(value: float, figures: int) -> str:
    rounded = float(f"{value:.{figures}g}")
    if isinf(rounded):
        return "∞" if value > 0 else "-∞"
    if value == 0:
        return "0"
    decimals = figures - 1 - floor(log10(abs(rounded)))
    return f"{rounded:,.{max(decimals, 0)}f}" if -9 < decimals < 9 else f"{rounded:.{figures}g}"
