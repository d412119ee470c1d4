"""The evaluator for each kind of problem."""

from gpengine.problems.ant.evaluator import AntEvaluator
from gpengine.problems.boolean.evaluator import BooleanEvaluator
from gpengine.problems.evaluation.evaluator import Evaluator, Fitting
from gpengine.problems.regression.evaluator import RegressionEvaluator
from gpengine.problems.regression.fitted_evaluator import FittedEvaluator

EVALUATORS: dict[str, type[Evaluator]] = {
    "Boolean": BooleanEvaluator,
    "regression": RegressionEvaluator,
    "ant": AntEvaluator,
}


def evaluator_for(kind: str, fitting: Fitting | None) -> type[Evaluator]:
    return FittedEvaluator if fitting else EVALUATORS[kind]
