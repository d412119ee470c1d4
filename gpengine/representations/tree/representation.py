"""The tree representation's settings, and the buffers that they call for."""

import reprlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter

from gpengine import limits
from gpengine.components.setup import RunSetup
from gpengine.errors import InputError
from gpengine.population import Population
from gpengine.problems.evaluation.evaluator import Fitting
from gpengine.problems.language import Language
from gpengine.problems.regression.fitted_model import MODEL_PRIMITIVES
from gpengine.representations.base import Representation
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.branches import tree_language
from gpengine.representations.tree.genomes import TreeGenomes
from gpengine.representations.tree.grammar import Grammar
from gpengine.representations.tree.initialisation import HalfAndHalf
from gpengine.representations.tree.variation.breeding import Breeding
from gpengine.representations.tree.variation.points import Grafter
from gpengine.representations.tree.variation.settings import TreeVariation
from gpengine.representations.tree.variation.trees import EVENT_NODES
from gpengine.representations.tree.variation.tuning import ConstantTuner, NoTuner
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.schema.settings import Chance, Count, Fault, Whole

MAX_AUTOMATIC_ARGUMENTS = 6
# About 20 nodes a tree are live, and an arena that has just doubled has room for four times that.
PEAK_NODES_PER_TREE = 100
FITTING_KEYS = ("linear_scaling", "squared_error", "standardise", "tune_constants")
NODE_BYTES = 48  # Besides its children.

_ARITIES = TypeAdapter[tuple[int, ...]](
    Annotated[
        tuple[Annotated[Count, Field(le=limits.ARGUMENTS)], ...], Field(max_length=limits.ADFS)
    ]
)


def _arities_or_flag(adfs: Any) -> tuple[int, ...] | Literal[True]:
    if isinstance(adfs, bool):
        return adfs or ()
    if not isinstance(adfs, list | tuple):
        raise InputError(f"must be true, false or a list such as [4, 4], not {reprlib.repr(adfs)}")
    return _ARITIES.validate_python(adfs)


def adf_arities(experiment: Any) -> tuple[int, ...]:
    """The number of arguments of each ADF that an experiment has on its goal.

    >>> from gpengine import Experiment
    >>> adf_arities(Experiment(name="direct", problem="even-5-parity", adfs=True))
    (4, 4)
    """
    return Tree.of(experiment).adf_arities_for(len(experiment.problem.definition.inputs))


def _for_regression(clause: str, switch: str | None = None) -> Presentation:
    return Presentation(
        Section.REGRESSION,
        clause,
        text=(lambda experiment: "on" if getattr(experiment, switch) else "off")
        if switch
        else None,
        applies=lambda experiment: experiment.problem.definition.has_real_numbers,
    )


class Tree(Representation):
    """Tree-based GP, with its settings for ADFs and for the depth and size limits."""

    name = "tree"
    summary = "Koza's"
    variation = TreeVariation
    methods_text = (
        "We ran tree-based genetic programming with {}. Initial trees were grown or full, by a "
        "fair coin, to depths from 2 to 6 within the depth limit."
    )

    adfs: Annotated[tuple[int, ...] | Literal[True], BeforeValidator(_arities_or_flag)] = setting(
        (),
        "Automatically defined functions: the number of arguments of each. True means two, with "
        "one argument fewer than the problem has inputs, up to 6.",
        Presentation(
            Section.MAIN,
            "the ADFs' numbers of arguments were {}",
            text=lambda experiment: str(list(adf_arities(experiment)) or "none"),
            label="ADFs",
            when_empty="none",
            is_list=True,
        ),
    )
    nested_adfs: bool = setting(
        True,
        "Whether an ADF may call the ADFs before it.",
        Presentation(
            Section.PROBLEM,
            "nesting of ADFs was {}",
            is_stated=lambda experiment: len(adf_arities(experiment)) > 1,
            text=lambda experiment: "allowed" if experiment.nested_adfs else "not allowed",
            label="Nested ADFs",
            applies=lambda experiment: experiment.adfs,
        ),
    )
    max_depth: Whole = setting(
        17,
        "The deepest tree allowed, in nodes: a lone terminal has depth 1.",
        Presentation(Section.BREEDING, "the depth limit was {} (in nodes)", is_stated=always),
        ge=2,
        le=limits.DEPTH,
    )
    max_size: Count = setting(
        limits.TREE_NODES,
        "The most nodes allowed in a tree.",
        Presentation(Section.BREEDING, "the size limit of a tree was {} nodes"),
        le=limits.TREE_NODES,
    )

    linear_scaling: bool = setting(
        False,
        "Fit an intercept and a weight to each tree's output by least squares (Keijzer 2003).",
        _for_regression("linear scaling was {}", "linear_scaling"),
    )
    squared_error: bool = setting(
        False,
        "Select on the sum of squared errors, and not of absolute errors.",
        _for_regression("selection on squared error was {}", "squared_error"),
    )
    standardise: bool = setting(
        False,
        "Give the inputs and the target a mean of 0 and a deviation of 1 on the training rows.",
        _for_regression("standardisation of the data was {}", "standardise"),
    )
    tune_constants: Chance = setting(
        0,
        "The chance that a child's constants get a Levenberg-Marquardt step. Tuning k of them "
        "costs k + 2 evaluations.",
        _for_regression("the chance of a Levenberg-Marquardt step on a child's constants was {}"),
    )

    def fitting(self) -> Fitting | None:
        if not self.first_changed(*FITTING_KEYS):
            return None
        return Fitting(self.linear_scaling, self.standardise, self.squared_error)

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if self.adfs and not setup.problem.definition.has_values:
            yield Fault("adfs", "the ant's actions have no values to pass to an ADF")
        key = self.first_changed(*FITTING_KEYS)
        if key and not setup.problem.definition.has_real_numbers:
            yield Fault(key, "is only for regression")
        if self.tune_constants and not setup.constants:
            yield Fault("tune_constants", "needs constants; set constants to true")

    def adf_arities_for(self, inputs: int) -> tuple[int, ...]:
        """The number of arguments of each ADF, on a problem with this many inputs."""
        if self.adfs is True:
            return (max(1, min(inputs - 1, MAX_AUTOMATIC_ARGUMENTS)),) * 2
        return self.adfs

    def language(self, setup: RunSetup) -> Language:
        language = tree_language(setup, self.adf_arities_for, self.nested_adfs)
        return replace(language, extras=MODEL_PRIMITIVES) if self.fitting() else language

    def genome_length(self, language: Language) -> int:
        return language.most_branches

    def program_limits(self) -> tuple[int, int]:
        return self.max_depth, self.max_size

    def peak_nodes(self, setup: RunSetup, language: Language) -> int:
        return PEAK_NODES_PER_TREE * setup.population * language.most_branches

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
    ) -> TreeGenomes:
        grammar = Grammar.allocate(language, setup.constants)
        nodes_per_event = len(grammar.draft) + 2 * self.max_depth + (EVENT_NODES if plugin else 0)
        tuner: Any = NoTuner()
        if self.tune_constants:
            grafter = Grafter.allocate(*self.program_limits())
            tuner = ConstantTuner.allocate(self.tune_constants, grafter, trial, setup.problem.cases)
            nodes_per_event += 2 * tuner.nodes_needed
        return TreeGenomes(
            tuner=tuner,
            arena=Arena.allocate(language, nodes + len(language.terminals) + nodes_per_event),
            initialiser=HalfAndHalf.allocate(grammar, *self.program_limits(), setup.population),
            breeding=Breeding.allocate(variation, grammar, plugin, *self.program_limits()),
            nodes_per_event=nodes_per_event,
            best=np.zeros((1, len(language.branches)), np.uint32),
            stack=np.empty(self.max_depth * language.greatest_arity, np.uint32),
        )
