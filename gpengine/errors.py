"""The errors that a user can put right, and help with wording them."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. The message names the cause."""


class MisuseError(Exception):
    """The engine refuses what a plug-in has done. The arguments are its kind, and the fault."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A clause that offers the nearest known word, or nothing if none is near."""
    word, known = word.lower(), list(known)
    matches = get_close_matches(word, known, n=1, cutoff=0.8)
    matches = matches or [each for each in known if len(word) > 2 and word in each]
    matches = matches or get_close_matches(word, known, n=1, cutoff=0.7)
    return f'; did you mean "{matches[0]}"?' if matches else ""
