"""The built-in problems, by name."""

import re
from collections.abc import Callable

from gpengine.errors import InputError
from gpengine.problems.boolean import BooleanProblem
from gpengine.problems.majority import majority
from gpengine.problems.multiplexer import multiplexer
from gpengine.problems.parity import even_parity

FAMILIES: dict[str, Callable[[int], BooleanProblem]] = {
    "even-N-parity": even_parity,
    "majority-N": majority,
    "multiplexer-N": multiplexer,
}


def find_problem(name: str) -> BooleanProblem:
    for pattern, family in FAMILIES.items():
        if match := re.fullmatch(pattern.replace("N", "([1-9][0-9]*)"), name):
            return family(int(match[1]))
    raise InputError(f'"{name}" is not one of {", ".join(FAMILIES)}')
