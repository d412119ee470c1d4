"""The built-in problems, by name."""

import re
from collections.abc import Callable
from functools import cache, partial

from gpengine.errors import InputError, suggestion
from gpengine.problems.ant.definition import santa_fe_ant
from gpengine.problems.boolean.circuits import adder, multiplier
from gpengine.problems.boolean.majority import majority
from gpengine.problems.boolean.multiplexer import multiplexer
from gpengine.problems.boolean.parity import parity
from gpengine.problems.definition import Definition
from gpengine.problems.regression import benchmarks as formulas

# N stands for a number, which is passed to the function.
PROBLEMS: dict[str, Callable[..., Definition]] = {
    "even-N-parity": partial(parity, remainder=0),
    "odd-N-parity": partial(parity, remainder=1),
    "majority-N": majority,
    "multiplexer-N": multiplexer,
    "half-adder-N": partial(adder, carry_in=False),
    "full-adder-N": partial(adder, carry_in=True),
    "multiplier-N": multiplier,
    "santa-fe-ant": santa_fe_ant,
    "quartic": formulas.quartic,
    "nguyen-N": formulas.nguyen,
    "keijzer-6": formulas.keijzer_6,
    "pagie-1": formulas.pagie_1,
    "vladislavleva-4": formulas.vladislavleva_4,
    "korns-12": formulas.korns_12,
}


@cache
def find_problem(name: str) -> Definition:
    """The built-in problem with this name. Raise an InputError with a hint if there is none."""
    for pattern, define in PROBLEMS.items():
        if match := re.fullmatch(pattern.replace("N", "([1-9][0-9]{0,5})"), name):
            return define(*map(int, match.groups()))
    number = re.search("[1-9][0-9]*|$", name)
    candidates = (pattern.replace("N", (number and number[0]) or "N") for pattern in PROBLEMS)
    hint = suggestion(name, candidates) or f"; choose from {', '.join(PROBLEMS)}"
    raise InputError(f'there is no problem "{name}"{hint}')
