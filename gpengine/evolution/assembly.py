"""The pieces that an experiment asks for. What a plug-in's piece returns is checked."""

from typing import Any, NamedTuple

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.pieces import Fitness, Selection, Staging, Variation
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.evolution.scores import Parsimony
from gpengine.evolution.selection import SELECTIONS
from gpengine.evolution.staging import Doubling
from gpengine.evolution.trees import Trees
from gpengine.experiment import Experiment
from gpengine.plugins.declaration import Kind
from gpengine.plugins.faults import MisuseError


@record
class OwnSelection(NamedTuple):
    method: Selection

    @kernel
    def prepare(self, population: Population) -> None:
        self.method.prepare(population)

    @kernel
    def select(self, population: Population, random: Random) -> int:
        chosen = self.method.select(population, random)
        if not 0 <= chosen < len(population.fitness) or chosen != int(chosen):
            raise MisuseError("selection", "it chose an individual that is not in the population")
        return int(chosen)


@record
class OwnVariation(NamedTuple):
    operator: Variation
    trial: Population  # Of one, for the trees that it has evaluated.

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        child = int(self.operator.vary(trees, tree, random))
        return child if trees.is_allowed(child) else tree


@record
class NoVariation(NamedTuple):
    unused: int = 0

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        return tree


def selection_for(experiment: Experiment) -> Selection:
    own = _allocate(experiment, Kind.SELECTION)
    return SELECTIONS[experiment.selection](experiment) if own is None else OwnSelection(own)


def variation_for(experiment: Experiment, population: Population) -> Variation:
    if (own := _allocate(experiment, Kind.VARIATION)) is None:
        return NoVariation()
    trial = Population.allocate(experiment, population.cancelled, size=1)
    return OwnVariation(own, trial._replace(phase=population.phase))


def fitness_for(experiment: Experiment) -> Fitness:
    own = _allocate(experiment, Kind.FITNESS)
    return Parsimony(float(experiment.parsimony)) if own is None else own


def staging_for(experiment: Experiment) -> Staging:
    own = _allocate(experiment, Kind.STAGING)
    return Doubling() if own is None else own


def _allocate(experiment: Experiment, kind: Kind) -> Any:
    if (piece := experiment.piece(kind)) is None:
        return None
    own = piece.record()
    return own.allocate(experiment) if hasattr(own, "allocate") else own
