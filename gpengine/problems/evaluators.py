"""The evaluator for each kind of problem."""

from gpengine.problems.ant.evaluator import AntEvaluator
from gpengine.problems.boolean.evaluator import BooleanEvaluator
from gpengine.problems.evaluation.evaluator import Evaluator
from gpengine.problems.regression.evaluator import RegressionEvaluator

EVALUATORS: dict[str, type[Evaluator]] = {
    "Boolean": BooleanEvaluator,
    "regression": RegressionEvaluator,
    "ant": AntEvaluator,
}
