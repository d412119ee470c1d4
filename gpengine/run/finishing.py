"""What Python does at the end of a run that has a fitted model or a Pareto front."""

from typing import Any, cast

import numpy as np

from gpengine.population import Population
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.regression.fitted_model import as_one_tree
from gpengine.records import Array
from gpengine.representations.tree.program import Program
from gpengine.run.state import RunState
from gpengine.settings.experiment import Experiment

MIN_GAIN = 1e-7  # A smaller share of the error is rounding, and earns no place on the front.


def pareto_front(population: Population) -> list[int]:
    """The individuals that no other beats on both error and size, from the smallest up."""
    front: list[int] = []
    for individual in np.lexsort((population.error, population.size)).tolist():
        to_beat = (1 - MIN_GAIN) * population.error[front[-1]] if front else np.inf
        if population.error[individual] < to_beat:
            front.append(individual)
    return front


def finish_model(experiment: Experiment, state: RunState, codes: Array, outcome: Any) -> Array:
    """The codes of the program just recorded, with its weights. Its outcome is put right too."""
    if not experiment.fitting:
        return codes.copy()
    language, evaluator = experiment.language, cast(Any, state.scoring.evaluator)
    *adfs, output = language.program_branches
    terms = [f"term {number}" for number in range(evaluator.mode["terms"][0])]
    trees = Program.decode(codes, language.primitives, [*adfs, *terms]).branches
    tree, size = as_one_tree([trees.pop(term) for term in terms], language.inputs, evaluator)
    outcome["best_size"] = size + sum(map(len, trees.values()))
    if evaluator.is_sampled():
        outcome["solved"] = _is_solved(experiment.problem.instance, outcome)
    return Program(trees | {output: tuple(tree)}).encode(language.codes)


def _is_solved(problem: ProblemInstance, outcome: Any) -> bool:
    """The problem's rule, on all its training rows."""
    if problem.threshold is None:
        return outcome["best_hits"] == problem.cases
    error = (
        1 - outcome["train_r2"] if problem.uses_squares else outcome["best_fitness"] / problem.cases
    )
    return error <= problem.threshold
