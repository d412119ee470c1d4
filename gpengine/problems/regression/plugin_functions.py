"""The regression functions of plug-ins, as a chain that is searched for an operation."""

from typing import Any, NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.regression.definition import OPERATIONS
from gpengine.records import Records

# By arity: how a function is given those of three numbers that it takes.
CALLS = {
    1: lambda self, first, middle, last: self.apply_to_1(first),
    2: lambda self, first, middle, last: self.apply_to_2(first, last),
    3: lambda self, first, middle, last: self.apply_to_3(first, middle, last),
}
FIRST_PLUGIN_OPERATION = len(OPERATIONS)


@record
class NoFunction(NamedTuple):
    unused: int = 0

    @kernel
    def apply_plugin(
        self, operation: int, a: Records, b: Records, c: Records, out: Records
    ) -> None:
        pass


@record
class PluginFunction(NamedTuple):
    operation: int
    function: Any
    others: Any

    @kernel
    def apply_plugin(
        self, operation: int, a: Records, b: Records, c: Records, out: Records
    ) -> None:
        if operation == self.operation:
            for i in range(len(out)):
                out[i] = self.function.apply_to_any(a[i], b[i], c[i])
        else:
            self.others.apply_plugin(operation, a, b, c, out)


def chain_of(setup: EvaluatorSetup) -> Any:
    chain: Any = NoFunction()
    for operation, function in enumerate(
        setup.plugin_functions.values(), start=FIRST_PLUGIN_OPERATION
    ):
        chain = PluginFunction(operation, function, chain)
    return chain
