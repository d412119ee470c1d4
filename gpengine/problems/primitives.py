"""The functions and terminals that programs are made of."""

from typing import NamedTuple


class Primitive(NamedTuple):
    """A function or, with an arity of 0, a terminal."""

    name: str
    arity: int


# A terminal that carries a number, drawn when the node is made.
CONSTANT = Primitive("constant", 0)


class Constants(NamedTuple):
    """The distribution of ephemeral random constants.

    Uniform from `centre - spread` to `centre + spread`, or normal with that deviation.
    """

    centre: float
    spread: float
    normal: bool = False

    @classmethod
    def between(cls, low: float, high: float) -> Constants:
        return cls(low / 2 + high / 2, high / 2 - low / 2)


def number(value: float) -> Primitive:
    """A constant with its value, as a decoded program has it."""
    return Primitive(repr(float(value)), 0)
