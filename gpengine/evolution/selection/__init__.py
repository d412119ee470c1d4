"""Ways to choose a parent."""

from collections.abc import Callable
from functools import partial

from gpengine import methods
from gpengine.evolution.pieces import Selection
from gpengine.evolution.selection.lexicase import Lexicase
from gpengine.evolution.selection.proportionate import Proportionate
from gpengine.evolution.selection.tournament import Tournament
from gpengine.experiment import Experiment

SELECTIONS: dict[str, Callable[[Experiment], Selection]] = {
    methods.Selection.TOURNAMENT: lambda experiment: Tournament(experiment.tournament),
    methods.Selection.PROPORTIONATE: partial(Proportionate.allocate, greedy=False),
    methods.Selection.OVER_SELECTION: partial(Proportionate.allocate, greedy=True),
    methods.Selection.LEXICASE: partial(Lexicase.allocate, tolerant=False),
    methods.Selection.EPSILON_LEXICASE: partial(Lexicase.allocate, tolerant=True),
}
