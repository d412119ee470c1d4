"""Builds a run's state from an experiment's components and plug-ins."""

from dataclasses import replace
from typing import Any

import numpy as np

from gpengine.cancellation import Cancellation
from gpengine.kernels.random import Random
from gpengine.plugins.declaration import Kind
from gpengine.plugins.wrappers import (
    LoopBudgets,
    PluginFitness,
    PluginOperator,
    PluginSelector,
    PluginStaging,
)
from gpengine.population import Population
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.problems.evaluation.scoring import Scoring
from gpengine.problems.evaluators import evaluator_for
from gpengine.representations.base import Genomes
from gpengine.run.budget import Budget
from gpengine.run.state import PROGRESS, RunState
from gpengine.search.fitness import Fitness
from gpengine.settings.components import SEARCHES, SELECTIONS
from gpengine.settings.experiment import Experiment
from gpengine.settings.memory import cases_kept, evaluator_setup, workers_that_fit
from gpengine.stages.automatic import Doubling
from gpengine.stages.table import stage_table

MAX_STARTING_NODES = 2**23


def allocate_state(
    experiment: Experiment, cancellation: Cancellation, sizes: BufferSizes
) -> RunState:
    """Allocate every buffer and compiled component that an experiment's runs need."""
    language, problem = experiment.language, experiment.problem
    population = Population.allocate(
        size=experiment.population,
        genome_length=experiment.chosen_representation.genome_length(language),
        cases_kept=cases_kept(experiment),
        keeps_squares=problem.instance.uses_squares,
        cancelled=cancellation.flag,
    )
    genomes = _genomes(experiment, population, sizes)
    search = SEARCHES[experiment.search].of(experiment)
    survival = search.allocate(population)
    selection = search.own_selector(survival) or _plugin(experiment, Kind.SELECTION, PluginSelector)
    return RunState(
        budget=Budget.of(experiment),
        genomes=genomes,
        scoring=_scoring(experiment, genomes.capacity, sizes),
        search=survival,
        selection=selection or SELECTIONS[experiment.selection].of(experiment).allocate(population),
        fitness=_plugin(experiment, Kind.FITNESS, PluginFitness)
        or Fitness.of(experiment).allocate(),
        staging=_plugin(experiment, Kind.STAGING, PluginStaging) or Doubling(),
        stages=stage_table(
            experiment.stages, problem, experiment.population, experiment.last_generation
        ),
        phases=language.phase_table(),
        population=population,
        random=Random.allocate(),
        progress=np.zeros(1, PROGRESS),
    )


def with_more_nodes(state: RunState, experiment: Experiment, sizes: BufferSizes) -> RunState:
    """The same state with twice the room for nodes. Raise an error if memory is too short."""
    nodes = 2 * state.genomes.capacity
    workers_that_fit(experiment, nodes)
    evaluator = state.scoring.evaluator.with_more_nodes(evaluator_setup(experiment, nodes, sizes))
    return state._replace(
        genomes=state.genomes.with_capacity(experiment.language, nodes),
        scoring=state.scoring._replace(evaluator=evaluator),
    )


def _genomes(experiment: Experiment, population: Population, sizes: BufferSizes) -> Genomes:
    representation = experiment.chosen_representation
    nodes = min(sizes.nodes_per_individual * experiment.population, MAX_STARTING_NODES)
    return representation.allocate(
        experiment.setup,
        experiment.language,
        variation=representation.variation.of(experiment),
        plugin=_plugin(experiment, Kind.VARIATION, PluginOperator, population.with_size(1)),
        trial=population.with_size(1),
        nodes=evaluator_for(experiment.problem.definition.kind, experiment.fitting).preferred_nodes(
            nodes
        ),
    )


def _scoring(experiment: Experiment, nodes: int, sizes: BufferSizes) -> Scoring:
    plugins = experiment.plugin_functions
    functions = {primitive: plugin.record() for primitive, plugin in plugins.items()}
    setup = replace(evaluator_setup(experiment, nodes, sizes), plugin_functions=functions)
    return Scoring.allocate(
        evaluator_for(setup.problem.definition.kind, setup.fitting).allocate(setup), setup
    )


def _plugin(experiment: Experiment, kind: Kind, wrapper: Any, *extras: Any) -> Any:
    """The experiment's plug-in of this kind in its wrapper, or None if it has none."""
    if (plugin := experiment.plugin_of(kind)) is None:
        return None
    record = plugin.record()
    if hasattr(record, "allocate"):
        record = record.allocate(experiment)
    return wrapper(record, *extras, LoopBudgets.of(experiment.population, experiment.problem.cases))
