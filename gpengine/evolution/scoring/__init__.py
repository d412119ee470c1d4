"""A scorer for each kind of problem."""

from collections.abc import Callable

from gpengine.evolution.pieces import Scorer
from gpengine.evolution.scoring.ant import AntScorer
from gpengine.evolution.scoring.boolean import BooleanScorer
from gpengine.evolution.scoring.regression import RegressionScorer
from gpengine.experiment import Experiment
from gpengine.memory import Room
from gpengine.problems.ant import AntProblem
from gpengine.problems.boolean import BooleanProblem
from gpengine.problems.definition import Definition
from gpengine.problems.regression import FormulaProblem, TableProblem

SCORERS: dict[type[Definition], Callable[[Experiment, int, Room], Scorer]] = {
    BooleanProblem: BooleanScorer.allocate,
    FormulaProblem: RegressionScorer.allocate,
    TableProblem: RegressionScorer.allocate,
    AntProblem: AntScorer.allocate,
}
