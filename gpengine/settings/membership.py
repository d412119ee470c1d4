"""An experiment's place in a parameter sweep, from which its name is made."""

import re
from collections import Counter

from gpengine.schema.settings import Settings

_MEMBER_NAME = re.compile(r"(.+?)\[[\w.]+=.*\]")


class Membership(Settings):
    """The parameter sweep that an experiment belongs to, and its values of the swept keys.

    >>> Membership(sweep="staged", values=[("stages.0.cases", "8"), ("tournament", "3")]).name
    'staged[cases=8,tournament=3]'
    """

    sweep: str
    values: tuple[tuple[str, str], ...]  # Each swept key, and a label for its value.

    @property
    def name(self) -> str:
        """The member's name. A key is cut to its last part, unless two would then look the same."""
        endings = Counter(key_ending(key) for key, _ in self.values)
        parts = (
            f"{key_ending(key) if endings[key_ending(key)] == 1 else key}={label}"
            for key, label in self.values
        )
        return f"{self.sweep}[{','.join(parts)}]"


def sweep_named_in(name: str) -> str | None:
    """The sweep that a user joins by writing a name such as `sweep[key=value]`."""
    match = _MEMBER_NAME.fullmatch(name)
    return match[1] if match else None


def key_ending(key: str) -> str:
    """The short form of a dotted key, such as `cases` for `stages.0.cases`."""
    last = key.removesuffix(".name").rpartition(".")[2]
    return key if last.isdigit() else last
