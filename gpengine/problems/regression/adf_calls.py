"""Evaluates a call of a regression ADF, by interpreting its body on rows of numbers."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluation.graph import Graph
from gpengine.problems.regression.arithmetic import Arithmetic
from gpengine.records import Array

# A node being evaluated: how many of its children are done, and the row of its ADF's `arg0`.
TASK = np.dtype([("node", "i8"), ("done", "i8"), ("arguments", "i8")])


@record
class AdfCalls(NamedTuple):
    """An interpreter for ADF bodies, with an explicit stack in place of recursion."""

    first_argument_code: int
    bodies: Array  # The root of each ADF.
    tasks: Array
    stack: Array  # Rows of values.

    @classmethod
    def allocate(cls, setup: EvaluatorSetup, width: int) -> AdfCalls:
        language, adfs = setup.language, setup.language.most_adfs
        nesting = adfs * (setup.max_depth + 1) + 1
        return cls(
            first_argument_code=len(language.inputs),
            bodies=np.zeros(adfs, np.uint32),
            tasks=np.empty(nesting, TASK),
            stack=np.empty((nesting * language.greatest_arity, width)),
        )

    @kernel
    def call_adf(
        self,
        graph: Graph,
        arithmetic: Arithmetic,
        call: int,
        values: Array,
        width: int,
        cancelled: Array,
    ) -> None:
        """Set the call's row of values from the rows of its children."""
        stack, top = self.stack, graph.nodes[call].arity
        for position in range(top):
            _copy(values[graph.children[call, position]], stack[position], width)
        self.tasks[0].node, self.tasks[0].done, depth = call, top, 0
        while depth >= 0 and not cancelled[0]:  # Nested calls can take exponential time.
            task = self.tasks[depth]
            code, arity = graph.nodes[task.node].code, graph.nodes[task.node].arity
            adf = graph.primitives[code].adfs_needed - 1
            if task.done < arity + (adf >= 0):
                # A call has one more child, its ADF's body, whose arguments are the others.
                depth += 1
                inner, is_body = self.tasks[depth], task.done == arity
                inner.node = self.bodies[adf] if is_body else graph.children[task.node, task.done]
                inner.arguments, inner.done = top - arity if is_body else task.arguments, 0
                task.done += 1
                continue
            base = top - task.done
            if adf >= 0:
                _copy(stack[top - 1], stack[base], width)
            elif arity:
                a, b, c = stack[base], stack[base + arity // 2], stack[top - 1]
                arithmetic.calculate(code, a, b, c, stack[base, :width])
            else:
                _copy(stack[task.arguments + code - self.first_argument_code], stack[base], width)
            top, depth = base + 1, depth - 1
        _copy(stack[0], values[call], width)


@kernel
def _copy(source: Array, target: Array, width: int) -> None:
    for i in range(width):
        target[i] = source[i]
