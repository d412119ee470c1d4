"""The engine's exceptions, and spelling suggestions for their messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """An error that the user can fix. The message names the cause."""


class MisuseError(Exception):
    """A plug-in broke a rule of the engine. The arguments are the plug-in's kind and a message."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A "did you mean" clause with the nearest known word, or "" if none is near."""
    word, known = word.lower(), list(known)
    matches = get_close_matches(word, known, n=1, cutoff=0.8)
    matches = matches or [candidate for candidate in known if len(word) > 2 and word in candidate]
    matches = matches or get_close_matches(word, known, n=1, cutoff=0.7)
    return f'; did you mean "{matches[0]}"?' if matches else ""
