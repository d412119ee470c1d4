"""Writes a run's best program as a Python module that needs only numpy."""

import inspect
import keyword
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import version
from math import isfinite
from typing import Any

import numpy as np

from gpengine.errors import InputError
from gpengine.problems.boolean.definition import TRUTH_TABLES
from gpengine.problems.dataset import InputColumn
from gpengine.problems.primitives import Primitive
from gpengine.representations.tree.notation import Prefix, fold
from gpengine.representations.tree.program import Program
from sessions.models.array_functions import FUNCTIONS, filled, indicator

LONGEST_EXPRESSION = 60  # A longer one gets a line of its own, so that any depth of tree compiles.
HEADER = '''"""A program that gptui {} evolved.

Call `program` with a value, or an array of values, for each of `INPUTS` in order.
"""

import numpy as np

EXPERIMENT, RUN = {!r}, {}
INPUTS = {!r}
OUTPUTS = {!r}
'''
_RESERVED = {"np", "program", "int", "float", "filled", "indicator", *FUNCTIONS}


def python_source(
    origin: tuple[str, int],
    program: Program,
    columns: Sequence[InputColumn],
    outputs: Mapping[str, str],
    medians: Mapping[str, float] | None,
) -> str:
    """`origin` is the experiment and the run, and `outputs` has each output branch's heading.

    `medians` stand in for missing inputs. A Boolean program has none.
    """
    module = _Module(program)
    parameters = [module.identifier(column.heading) for column in columns]
    used = {node.name for tree in program.branches.values() for node in tree if not node.arity}
    lines, terminals = [], {}
    for parameter, column in zip(parameters, columns, strict=True):
        for position, name in enumerate(column.inputs):
            if name in used:
                terminals[name] = module.identifier(name) if column.categories else parameter
                value = module.read_input(parameter, column, position, medians)
                lines.append(f"{terminals[name]} = {value}")
    results = [module.expression(program.branches[name], terminals, lines) for name in outputs]
    if not used.intersection(name for column in columns for name in column.inputs):
        results = [f"np.full(np.shape({parameters[0]}), {result})" for result in results]
    main = _definition("program", parameters, lines, ", ".join(results))
    headings = tuple(column.heading for column in columns), tuple(outputs.values())
    header = HEADER.format(version("gptui"), *origin, *headings)
    return "\n\n".join([header, *module.definitions, f'@np.errstate(all="ignore")\n{main}'])


class _Module:
    """The names and the function definitions of a module that is being written."""

    def __init__(self, program: Program) -> None:
        self._branches = program.branches
        self._taken = set(_RESERVED)
        self._defined: dict[Primitive, str] = {}
        self._steps = 0
        self.definitions: list[str] = []

    def identifier(self, name: str) -> str:
        """A new name in the module that looks like this one."""
        word = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_") or "x"
        word = f"x{word}" if word[0].isdigit() else word
        while word in self._taken or keyword.iskeyword(word):
            word += "_"
        self._taken.add(word)
        return word

    def read_input(
        self,
        parameter: str,
        column: InputColumn,
        position: int,
        medians: Mapping[str, float] | None,
    ) -> str:
        """The expression for one of the inputs that a parameter gives."""
        if medians is None:
            return f"np.asarray({parameter}, int)"
        if not column.categories:
            return f"{self._copy_of(filled)}({parameter}, {medians[column.inputs[0]]!r})"
        category = column.indicated[position]
        return f"{self._copy_of(indicator)}({parameter}, {category!r}, {column.categories!r})"

    def expression(self, tree: Prefix, terminals: dict[str, str], lines: list[str]) -> str:
        """The tree as an expression. Its longer parts are worked out first, in `lines`."""

        def assigned(text: str) -> str:
            self._steps += 1
            lines.append(f"{(name := self.identifier(f't{self._steps}'))} = {text}")
            return name

        def combine(name: str, operands: list[tuple[str, bool]]) -> tuple[str, bool]:
            """Each text comes with whether it would need brackets as an operand."""
            if not operands and name in self._branches and name not in terminals:  # A frozen part.
                terminals[name] = assigned(self.expression(self._branches[name], terminals, lines))
            if not operands:
                return terminals.get(name) or _number(float(name)), False
            # Python's own division of two constants raises an error at 0.
            is_infix = name in ("+", "-", "*") or (name == "/" and _is_divisor(operands[1][0]))
            if is_infix:
                text = f" {name} ".join(f"({it})" if is_sum else it for it, is_sum in operands)
            else:
                function = self._function(Primitive(name, len(operands)))
                text = f"{function}({', '.join(operand for operand, _ in operands)})"
            return (assigned(text), False) if len(text) > LONGEST_EXPRESSION else (text, is_infix)

        return fold(tree, combine)[0]

    def _function(self, primitive: Primitive) -> str:
        """The name to call a primitive by. It is defined when it is first needed."""
        name, arity = primitive
        if name in FUNCTIONS:
            function = FUNCTIONS[name]
            is_numpy = isinstance(function, np.ufunc)
            return f"np.{function.__name__}" if is_numpy else self._copy_of(function)
        if primitive not in self._defined:
            arguments, lines = {f"arg{n}": f"arg{n}" for n in range(arity)}, list[str]()
            if primitive in TRUTH_TABLES:
                result = _look_up(TRUTH_TABLES[primitive], list(arguments))
            elif name in self._branches:
                result = self.expression(self._branches[name], arguments, lines)
            else:
                raise InputError(f'the program uses "{name}", which cannot be written with numpy')
            self._defined[primitive] = self.identifier(name)
            self.definitions.append(_definition(self._defined[primitive], arguments, lines, result))
        return self._defined[primitive]

    def _copy_of(self, function: Callable[..., Any]) -> str:
        """Add the function's source, without its annotations, and return its name."""
        parameters = ", ".join(inspect.signature(function).parameters)
        body = inspect.getsource(function).partition("\n")[2]
        source = f"def {function.__name__}({parameters}):\n{body}"
        if source not in self.definitions:
            self.definitions.append(source)
        return function.__name__


def _definition(name: str, parameters: Iterable[str], lines: Sequence[str], result: str) -> str:
    body = "".join(f"    {line}\n" for line in [*lines, f"return {result}"])
    return f"def {name}({', '.join(parameters)}):\n{body}"


def _look_up(truth_table: int, arguments: Sequence[str]) -> str:
    results = [truth_table >> case & 1 for case in range(2 ** len(arguments))]
    terms = (f"{2**bit} * {name}" if bit else name for bit, name in enumerate(arguments))
    return f"np.take({results}, {' + '.join(terms)})"


def _number(value: float) -> str:
    return repr(value) if isfinite(value) else f'float("{value}")'


def _is_divisor(text: str) -> bool:
    """Whether the text is a constant other than 0."""
    return bool(re.fullmatch(r"-?\d[\d.e+-]*", text)) and float(text) != 0
