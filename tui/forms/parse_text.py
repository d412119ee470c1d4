"""Parses numbers and lists as people type them."""

import re

from gpengine import limits


def plain_number(text: str) -> str:
    """Remove a number's thousands commas. Anything else is left for validation to judge."""
    text = text.strip()
    return text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text) else text


def list_items(text: str) -> list[str]:
    """Split a list at spaces, commas and semicolons, and drop any square brackets."""
    return re.findall(r"[^\s,;\[\]]+", text)


def parse_whole_number(text: str, least: int, most: int) -> int:
    """Parse an integer from `least` to `most`, or raise ValueError."""
    number = plain_number(text)
    is_whole = number.isdecimal() and len(number) <= limits.NUMBER_LENGTH
    if not (is_whole and least <= int(number) <= most):
        raise ValueError(f'"{text[:40]}" is not a whole number from {least:,} to {most:,}.')
    return int(number)
