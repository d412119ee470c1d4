"""Writes a fitted program as one ordinary tree, in the units of the user's data."""

from collections.abc import Sequence
from typing import Any

from gpengine.problems.primitives import CONSTANT, Primitive, number

ADD, SUBTRACT, MULTIPLY, DIVIDE = (Primitive(name, 2) for name in "+-*/")
MODEL_PRIMITIVES = (ADD, SUBTRACT, MULTIPLY, DIVIDE, CONSTANT)
NODES_A_WEIGHT = 3  # It, its * and its +.

Tree = Sequence[Primitive]


def as_one_tree(
    terms: Sequence[Tree], inputs: Sequence[Primitive], evaluator: Any
) -> tuple[Tree, int]:
    """The model that a `FittedEvaluator` has just measured, and its size.

    The size counts the terms and their weights, but not the standardisation of the inputs.
    """
    fitting, least_squares = evaluator.fitting, evaluator.least_squares
    if not (fitting.fits_weights or fitting.standardises):
        return terms[0], len(terms[0])
    means, deviations = evaluator.scales[evaluator.nodes.current_table[0]]
    intercept = means[-1] + deviations[-1] * least_squares.state["intercept"][0]
    weights = deviations[-1] * least_squares.weights
    kept = [(weight, term) for weight, term in zip(weights, terms, strict=False) if weight]
    standardised: dict[Primitive, Tree] = {}
    if fitting.standardises:
        used = {node for _, term in kept for node in term}
        for name, mean, deviation in zip(inputs, means, deviations, strict=False):
            if name in used:
                scaled = [DIVIDE, SUBTRACT, name, number(mean), number(deviation)]
                standardised[name] = scaled if deviation else [number(0)]
    tree = [*[ADD] * len(kept), number(intercept)]
    for weight, term in kept:
        tree += [MULTIPLY, number(weight)]
        tree += [part for node in term for part in standardised.get(node, [node])]
    size = sum(len(term) for _, term in kept)
    return tree, size + (1 + NODES_A_WEIGHT * len(kept) if fitting.fits_weights else 0)
