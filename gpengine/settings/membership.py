"""An experiment's place in a parameter sweep, from which its name is made."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from gpengine import limits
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
        return _name_of(self.sweep, self.values)

    @property
    def problem_keys(self) -> list[str]:
        """The swept keys that choose the problem."""
        keys = (key for key, _ in self.values if key != "problem.split_seed")
        return [key for key in keys if key.partition(".")[0] == "problem"]

    @property
    def method(self) -> str:
        """The name that it shares with the members that differ only in their problem."""
        return self.without(self.problem_keys).name

    def without(self, keys: Collection[str]) -> Membership:
        """A copy that leaves out these swept keys."""
        values = tuple(value for value in self.values if value[0] not in keys)
        return self.model_copy(update={"values": values})


@lru_cache(maxsize=2 * limits.EXPERIMENTS)
def _name_of(sweep: str, values: tuple[tuple[str, str], ...]) -> str:
    endings = Counter(key_ending(key) for key, _ in values)
    parts = (
        f"{key_ending(key) if endings[key_ending(key)] == 1 else key}={label}"
        for key, label in values
    )
    return f"{sweep}[{','.join(parts)}]" if values else sweep


def sweep_named_in(name: str) -> str | None:
    """The sweep that a user joins by writing a name such as `sweep[key=value]`."""
    match = _MEMBER_NAME.fullmatch(name)
    return match[1] if match else None


def key_ending(key: str) -> str:
    """The short form of a dotted key, such as `cases` for `stages.0.cases`."""
    last = key.removesuffix(".name").rpartition(".")[2]
    return key if last.isdigit() else last
