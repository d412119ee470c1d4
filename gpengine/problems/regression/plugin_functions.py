"""Calls plug-ins' regression functions, through a linked list that is searched by operation."""

from typing import Any, NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.regression.definition import OPERATIONS
from gpengine.records import Array

# By arity: an adapter that passes a function only the operands that it takes.
CALLS = {
    1: lambda self, first, middle, last: self.apply_to_1(first),
    2: lambda self, first, middle, last: self.apply_to_2(first, last),
    3: lambda self, first, middle, last: self.apply_to_3(first, middle, last),
}
FIRST_PLUGIN_OPERATION = len(OPERATIONS)


@record
class NoFunction(NamedTuple):
    """The end of the list."""

    unused: int = 0

    @kernel
    def apply_plugin(self, operation: int, a: Array, b: Array, c: Array, out: Array) -> None:
        pass


@record
class PluginFunction(NamedTuple):
    """One link of the list: a plug-in's function, and the links after it in `others`."""

    operation: int
    function: Any
    others: Any

    @kernel
    def apply_plugin(self, operation: int, a: Array, b: Array, c: Array, out: Array) -> None:
        if operation == self.operation:
            for i in range(len(out)):
                out[i] = self.function.apply_to_any(a[i], b[i], c[i])
        else:
            self.others.apply_plugin(operation, a, b, c, out)


def link_plugin_functions(setup: EvaluatorSetup) -> Any:
    """Link an experiment's plug-in functions into a list, numbered after the built-in ones."""
    chain: Any = NoFunction()
    functions = setup.plugin_functions.values()
    for operation, function in enumerate(functions, start=FIRST_PLUGIN_OPERATION):
        chain = PluginFunction(operation, function, chain)
    return chain
