"""The multi-gene representation's settings, and the buffers that they call for."""

from typing import Any

import numpy as np

from gpengine import limits
from gpengine.components.component import Component
from gpengine.components.setup import RunSetup
from gpengine.population import Population
from gpengine.problems.definition import Definition
from gpengine.problems.evaluation.evaluator import Fitting
from gpengine.problems.language import Branch, Language, Phase, terminals_named
from gpengine.problems.primitives import CONSTANT, Constants
from gpengine.problems.regression.fitted_model import MODEL_PRIMITIVES
from gpengine.representations.base import Representation
from gpengine.representations.multigene.breeding import ATTEMPTS, GeneBreeding
from gpengine.representations.multigene.genes import MAX_NEW_NODES, GeneMaker
from gpengine.representations.multigene.genomes import GeneGenomes
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.representation import NODE_BYTES
from gpengine.representations.tree.variation.points import Grafter
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.schema.settings import Chance, Count, Real

NODES_PER_INDIVIDUAL = 30  # Few, so that their values stay in the processor's cache.
WEIGHT_PENALTY = 0.1  # Large weights that cancel on the training rows do not on others.


def _stated(clause: str) -> Presentation:
    return Presentation(Section.REGRESSION, clause, is_stated=always)


class GeneVariation(Component):
    """The settings for breeding multi-gene models."""

    gene_crossover: Chance = setting(
        0.3,
        "The chance that new material for a gene comes from a second parent.",
        Presentation(Section.BREEDING, "the chance of crossover was {}", is_stated=always),
    )


class MultiGene(Representation):
    """Multi-gene GP, after Searson's GPTIPS. The evaluator fits the genes' weights."""

    name = "multi-gene"
    summary = "a weighted sum of small trees, for regression"
    variation = GeneVariation
    methods_text = (
        "We ran multi-gene genetic programming with {}. A model was a weighted sum of trees "
        "(genes) of the standardised inputs, with weights fitted by least squares. Selection "
        "minimised n ln(squared error), with penalties for nodes and for large weights. Each child "
        "had one gene added, removed or altered, and a run's result was its fittest model."
    )
    defaults = frozendict(
        functions=("*", "+", "-", "aq", "sin", "tanh"),
        # Within 1% of the cost of a tree's run, so that the two compare at their defaults.
        population=250,
        generations=100,
    )
    own_constants = Constants(0, 1, normal=True)

    genes: Count = setting(
        12,
        "The most genes in a model.",
        _stated("the most genes in a model was {}"),
        le=limits.GENES,
    )
    gene_size: Count = setting(
        20,
        "The most nodes in a gene.",
        _stated("the size limit of a gene was {} nodes"),
        le=limits.DEPTH,
    )
    model_size: Count = setting(
        80,
        "The most nodes in all of a model's genes.",
        _stated("the size limit of all genes was {} nodes"),
        le=limits.TREE_NODES,
    )
    size_penalty: Real = setting(
        2,
        "What each node adds to n ln(squared error), times 1 + 200/n for n rows. More gives "
        "smaller models.",
        _stated("the penalty for each node was {}"),
        ge=0,
        le=1e6,
    )
    sample_rows: Count = setting(
        2_000,
        "Evolution sees at most so many training rows, drawn for each run. The final weights and "
        "all measures come from all of them.",
        Presentation(
            Section.REGRESSION,
            "the training rows that evolution saw were {}",
            is_stated=lambda experiment: experiment.sample_rows < experiment.problem.cases,
        ),
        le=limits.DATA_ROWS,
    )

    def suits(self, definition: Definition) -> bool:
        return definition.has_real_numbers

    def fitting(self) -> Fitting:
        return Fitting(
            fits_weights=True,
            standardises=True,
            is_squared=True,
            size_penalty=float(self.size_penalty),
            weight_penalty=WEIGHT_PENALTY,
            sample_rows=self.sample_rows,
        )

    def language(self, setup: RunSetup) -> Language:
        definition = setup.problem.definition
        inputs = terminals_named(definition.inputs)
        genes = (
            Branch(f"gene{n}", (*inputs, CONSTANT), setup.functions) for n in range(self.genes)
        )
        phase = Phase(setup.problem.instance, (), tuple(genes), (), setup.population)
        return Language((phase,), inputs, False, MODEL_PRIMITIVES, definition.outputs[0])

    def genome_length(self, language: Language) -> int:
        return self.genes

    def program_limits(self) -> tuple[int, int]:
        return self.gene_size, self.gene_size

    def peak_nodes(self, setup: RunSetup, language: Language) -> int:
        return 2 * NODES_PER_INDIVIDUAL * setup.population + len(language.terminals)

    def node_bytes(self, language: Language) -> int:
        return NODE_BYTES + 4 * language.greatest_arity

    def allocate(
        self,
        setup: RunSetup,
        language: Language,
        variation: Any,
        plugin: Any,
        trial: Population,
        nodes: int,
    ) -> GeneGenomes:
        nodes_per_event = ATTEMPTS * (self.gene_size + MAX_NEW_NODES) + self.genes * MAX_NEW_NODES
        nodes = min(nodes, NODES_PER_INDIVIDUAL * setup.population) + nodes_per_event
        maker = GeneMaker.allocate(language, setup.functions, setup.constants)
        grafter = Grafter.allocate(*self.program_limits())
        return GeneGenomes(
            arena=Arena.allocate(language, nodes + len(language.terminals)),
            breeding=GeneBreeding(maker, grafter, self.model_size, float(variation.gene_crossover)),
            nodes_per_event=nodes_per_event,
            best=np.zeros((1, self.genes), np.uint32),
            stack=np.empty(self.gene_size * language.greatest_arity, np.uint32),
        )
