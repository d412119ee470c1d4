"""Formats numbers and confidence intervals as text, for both the screen and the exports."""

import re
from collections.abc import Callable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import floor, inf, isinf, log10
from typing import Self

from gpengine.stats import Interval

ABSENT = "–"
Format = Callable[[float], str]

# Each prefix's size, and the least value that is written with it.
_SI_PREFIXES = {"T": (1e12, 1e12), "G": (1e9, 1e9), "M": (1e6, 1e6), "k": (1e3, 1e4)}


class IntervalText(str):
    """An estimate and its confidence limits, such as "41.3k (35.0k–48.9k)".

    It is an ordinary string that also keeps its two parts, so that a format can set them on
    separate lines. Anything that is added to it gives a plain string again.
    """

    estimate_text: str
    limits_text: str  # With its brackets.
    has_limits: bool  # False for "(no limits)", and where even the lower limit is infinite.

    def __new__(cls, estimate_text: str, limits_text: str, has_limits: bool = True) -> Self:
        text = super().__new__(cls, f"{estimate_text} {limits_text}")
        text.estimate_text = estimate_text
        text.limits_text = limits_text
        text.has_limits = has_limits
        return text

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, bool]]:
        """Let it be copied and pickled like any string."""
        return type(self), (self.estimate_text, self.limits_text, self.has_limits)


class BestText(str):
    """A cell that is the best in its row. It starts with *, unless a format can make it bold."""

    def __new__(cls, text: str) -> Self:
        return super().__new__(cls, f"*{text.removeprefix('*')}")

    @property
    def plain(self) -> str:
        return self[1:]


def with_mark(text: str, mark: str) -> str:
    """Add a footnote mark to a cell, keeping the parts of an `IntervalText`."""
    if isinstance(text, IntervalText):
        return IntervalText(text.estimate_text, text.limits_text + mark, text.has_limits)
    return text + mark


def amount(value: float) -> str:
    """Format to three significant figures: 512, 2,870, 41.3k, 3.90M."""
    rounded = float(f"{value:.3g}")
    for prefix, (size, least) in _SI_PREFIXES.items():
        if least <= abs(rounded) < 1e15:
            return ratio(rounded / size) + prefix
    return ratio(rounded)


def brief(value: float) -> str:
    """Format without trailing zeros, for round numbers on an axis: 0.5, 20, 2,500, 40k."""
    return re.sub(r"\.\d+", lambda decimals: decimals[0].rstrip("0").rstrip("."), amount(value))


def ratio(value: float) -> str:
    """Format to three significant figures, or two below 1: 0.043, 0.87, 2.10, 15.2."""
    return _significant(value, 3 if abs(value) >= 0.995 else 2)


def rounded_down(value: float) -> str:
    """Format a ratio rounded down, so that it stays true after the words "at least"."""
    return ratio(_rounded(value, ROUND_FLOOR))


def precise(value: float) -> str:
    """Format with one more significant figure, for means, whose limits are close together."""
    return amount(value) if abs(value) >= 1e5 else _significant(value, 4 if abs(value) >= 1 else 3)


def r_squared(value: float) -> str:
    """Format to three decimals, or more near 1. Only a perfect fit gives 1."""
    if not -10 < value < 1:
        return "1" if value == 1 else amount(value)
    decimals = max(3, 1 - floor(log10(1 - value) + 1e-9) if value > 0.999 else 3)
    return ">0.99999" if decimals > 6 else f"{value:.{decimals}f}"


def percent(share: float) -> str:
    """Format a proportion as a percentage with no % sign. Only 0 gives 0, and only 1 gives 100."""
    if abs(share) in (0, 1):
        return f"{100 * share + 0.0:.0f}"
    decimals = max(1, -floor(log10(100 * min(abs(share), 1 - abs(share))) + 1e-9))
    if decimals > 5:
        return ">99.99999" if abs(share) > 0.5 else f"{100 * share:.0e}"
    return f"{100 * share:.{decimals}f}"


def percentage(share: float) -> str:
    """Format a proportion as a percentage, with its % sign."""
    return f"{percent(share)}%"


def p_value(p: float | None) -> str:
    if p is None:
        return ABSENT
    return "<0.001" if p < 0.001 else _significant(p, 2)


def level(confidence: float) -> str:
    """Format a confidence level: 95%."""
    return f"{100 * confidence:.10g}%"


def point(interval: Interval, form: Format) -> str:
    """Format an interval's point estimate."""
    return ABSENT if interval.estimate is None else form(interval.estimate)


def span(interval: Interval, form: Format) -> str:
    """Format an interval's confidence limits: 1.20–3.40, or -1.20 to 3.40."""
    return f"{form(interval.low)}{' to ' if interval.low < 0 else '–'}{form(interval.high)}"


def with_limits(interval: Interval, form: Format) -> str:
    """Format an estimate with its confidence limits or, if it has no estimate, its bounds."""
    has_low, has_high = interval.low not in (0, -inf), interval.high < inf
    if interval.estimate is not None:
        estimate = form(interval.estimate)
        if interval.low == -inf and not has_high:
            return IntervalText(estimate, "(no limits)", has_limits=False)
        return IntervalText(estimate, f"({span(interval, form)})", has_limits=interval.low < inf)
    if has_low and has_high:
        return span(interval, form)
    if has_low:
        return f"over {form(_rounded(interval.low, ROUND_FLOOR))}"
    return f"under {form(_rounded(interval.high, ROUND_CEILING))}" if has_high else ABSENT


def limits_alone(interval: Interval, form: Format) -> str:
    """Format only the confidence limits, to stand under the estimate."""
    return with_limits(interval, form) if interval.estimate is None else span(interval, form)


def proportion(interval: Interval) -> str:
    """Format a proportion with its confidence limits: 45.0% (35.6–54.8)."""
    if interval.estimate is None:
        return ABSENT
    return IntervalText(percentage(interval.estimate), f"({span(interval, percent)})")


def duration(seconds: float) -> str:
    """Format as m:ss or h:mm:ss."""
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def count(number: int, noun: str) -> str:
    """Format a number with its noun: 1 run, 2,000 runs."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """Join items as in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def short_list(names: Sequence[str]) -> str:
    """Join a few names, or the first of many: a, b, c and 20 more."""
    if len(names) <= 6:
        return ", ".join(names)
    return f"{', '.join(names[:3])} and {len(names) - 3:,} more"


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
