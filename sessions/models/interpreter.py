"""Works out a regression program's value, with any kind of value: arrays, formulas or sizes."""

from collections.abc import Callable, Mapping

from gpengine.representations.tree.notation import Prefix, fold
from gpengine.representations.tree.program import Program


def interpret[Value](
    program: Program,
    inputs: Mapping[str, Value],
    constant: Callable[[float], Value],
    apply: Callable[[str, list[Value]], Value],
) -> Value:
    """The value of the program's output. `apply` is given a function's name and its operands."""

    def value_of(tree: Prefix, terminals: Mapping[str, Value]) -> Value:
        def combine(name: str, operands: list[Value]) -> Value:
            if not operands:
                return terminals[name] if name in terminals else constant(float(name))
            if name in adfs:
                return value_of(adfs[name], {f"arg{n}": each for n, each in enumerate(operands)})
            return apply(name, operands)

        return fold(tree, combine)

    adfs = dict(program.branches)
    _, output = adfs.popitem()
    return value_of(output, inputs)
