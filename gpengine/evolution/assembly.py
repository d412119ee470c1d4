"""The pieces that an experiment asks for.

A plug-in's piece is wrapped in one that sets its loop budget and checks what it returns.
"""

from typing import Any, NamedTuple

from gpengine.evolution.guards import guarded
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.loop_budget import LEAST_BUDGET, set_loop_budget
from gpengine.evolution.pieces import Fitness, Selection, Situation, Staging, Variation
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.evolution.scores import Parsimony
from gpengine.evolution.selection import SELECTIONS
from gpengine.evolution.staging import Doubling
from gpengine.evolution.trees import Trees
from gpengine.experiment import Experiment
from gpengine.plugins.declaration import Kind
from gpengine.plugins.faults import MisuseError

TURNS_A_CASE = 10


class Budgets(NamedTuple):
    """The most turns that a loop may take. Each method can go through every error many times."""

    usual: int
    prepare: int  # It may do so for each individual.

    @classmethod
    def of(cls, experiment: Experiment) -> Budgets:
        sweep = TURNS_A_CASE * experiment.population * experiment.problem.cases
        return cls(LEAST_BUDGET + sweep, min(LEAST_BUDGET + sweep * experiment.population, 2**62))


@record
class OwnSelection(NamedTuple):
    method: Selection
    budgets: Budgets

    @kernel
    @guarded
    def prepare(self, population: Population) -> None:
        set_loop_budget(self.budgets.prepare)
        self.method.prepare(population)

    @kernel
    @guarded
    def select(self, population: Population, random: Random) -> int:
        set_loop_budget(self.budgets.usual)
        chosen = self.method.select(population, random)
        if not 0 <= chosen < len(population.fitness) or chosen != int(chosen):
            raise MisuseError("selection", "it chose an individual that is not in the population")
        return int(chosen)


@record
class OwnFitness(NamedTuple):
    method: Fitness
    budgets: Budgets

    @kernel
    @guarded
    def prepare(self, population: Population) -> None:
        set_loop_budget(self.budgets.prepare)
        self.method.prepare(population)

    @kernel
    @guarded
    def rate(self, population: Population, individual: int, size: int) -> float:
        set_loop_budget(self.budgets.usual)
        return self.method.rate(population, individual, size)


@record
class OwnStaging(NamedTuple):
    rule: Staging
    budgets: Budgets

    @kernel
    @guarded
    def choose_cases(self, stage: Situation) -> int:
        set_loop_budget(self.budgets.usual)
        cases = self.rule.choose_cases(stage)
        if not abs(cases) < 2.0**63:
            raise MisuseError("staging", "it chose NaN or infinity as its number of cases")
        return int(cases)


@record
class OwnVariation(NamedTuple):
    operator: Variation
    trial: Population  # Of one, for the trees that it has evaluated.
    budgets: Budgets

    @kernel
    @guarded
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        set_loop_budget(self.budgets.usual)
        child = self.operator.vary(trees, tree, random)
        if not abs(child) < 2.0**63 or child != int(child):
            raise MisuseError("variation", "it returned a number that is not a tree")
        return int(child) if trees.is_allowed(int(child)) else tree


@record
class NoVariation(NamedTuple):
    unused: int = 0

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        return tree


def selection_for(experiment: Experiment) -> Selection:
    if (own := _allocate(experiment, Kind.SELECTION)) is None:
        return SELECTIONS[experiment.selection](experiment)
    return OwnSelection(own, Budgets.of(experiment))


def variation_for(experiment: Experiment, population: Population) -> Variation:
    if (own := _allocate(experiment, Kind.VARIATION)) is None:
        return NoVariation()
    trial = Population.allocate(experiment, population.cancelled, size=1)
    return OwnVariation(own, trial._replace(phase=population.phase), Budgets.of(experiment))


def fitness_for(experiment: Experiment) -> Fitness:
    if (own := _allocate(experiment, Kind.FITNESS)) is None:
        return Parsimony(float(experiment.parsimony))
    return OwnFitness(own, Budgets.of(experiment))


def staging_for(experiment: Experiment) -> Staging:
    own = _allocate(experiment, Kind.STAGING)
    return Doubling() if own is None else OwnStaging(own, Budgets.of(experiment))


def _allocate(experiment: Experiment, kind: Kind) -> Any:
    if (piece := experiment.piece(kind)) is None:
        return None
    own = piece.record()
    return own.allocate(experiment) if hasattr(own, "allocate") else own
