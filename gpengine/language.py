"""What the programs of an experiment are made of, from its first population to its last."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gpengine.goal import Problem
from gpengine.primitives import CONSTANT, Primitive
from gpengine.stage import Main, Subproblem
lazy from gpengine.experiment import Experiment

Primitives = tuple[Primitive, ...]


class Branch(NamedTuple):
    """One tree of an individual, and what it may contain."""

    name: str
    terminals: Primitives
    functions: Primitives


class Phase(NamedTuple):
    """The life of one population. Only simplified problems and partitions give a run several."""

    problem: Problem  # What its history is measured on.
    adfs: Primitives
    branches: tuple[Branch, ...]  # One for each ADF, then one for each output.
    frozen_as: Primitives  # What the outputs of its best individual are to later phases.
    individuals: int


@dataclass(frozen=True)
class Language:
    phases: tuple[Phase, ...]
    inputs: Primitives
    parts: Primitives

    @classmethod
    def of(cls, experiment: Experiment) -> Language:
        goal = experiment.problem
        inputs, phases = _terminals(goal.definition.inputs), tuple(_phases(experiment))
        frozen = (each for phase in phases for each in phase.frozen_as)
        return cls(phases, inputs, tuple(dict.fromkeys(each for each in frozen if not each.arity)))

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """A whole program has a tree for each."""
        return tuple(branch for phase in self.phases for branch in phase.branches)

    @cached_property
    def arguments(self) -> Primitives:
        defined = (each for phase in self.phases for each in phase.adfs + phase.frozen_as)
        return _arguments(max((each.arity for each in defined), default=0))

    @cached_property
    def terminals(self) -> Primitives:
        has_constants = CONSTANT in self.branches[-1].terminals
        return self.inputs + self.parts + self.arguments + ((CONSTANT,) if has_constants else ())

    @cached_property
    def codes(self) -> dict[Primitive, int]:
        """The terminals come first. A phase's ADFs have consecutive codes, as do its outputs."""
        functions = (each for branch in self.branches for each in branch.functions)
        adfs = dict.fromkeys(adf for phase in self.phases for adf in phase.adfs)
        others = dict.fromkeys(each for each in functions if each not in adfs)
        return {each: code for code, each in enumerate((*self.terminals, *others, *adfs))}

    @property
    def primitives(self) -> Primitives:
        return tuple(self.codes)

    @cached_property
    def greatest_arity(self) -> int:
        return max(each.arity for each in self.codes)

    @cached_property
    def most_branches(self) -> int:
        return max(len(phase.branches) for phase in self.phases)


def _phases(experiment: Experiment) -> Iterator[Phase]:
    goal, functions = experiment.problem, experiment.function_set
    inputs = len(goal.definition.inputs)
    terminals = _terminals(goal.definition.inputs)
    terminals += (CONSTANT,) if experiment.constant_set else ()

    def phase(scope: Subproblem, leaves: Primitives, frozen_as: Primitives) -> Phase:
        arities = enumerate(experiment.adf_arities_for(scope.inputs))
        adfs = tuple(Primitive(_within(scope.name, f"adf{i}"), arity) for i, arity in arities)
        earlier = [adfs[:index] if experiment.nested_adfs else () for index in range(len(adfs))]
        bodies = (
            Branch(adf.name, _arguments(adf.arity), functions + callable_adfs)
            for adf, callable_adfs in zip(adfs, earlier, strict=True)
        )
        mains = (Branch(name, leaves, functions + adfs) for name in _output_names(scope))
        return Phase(scope.problem, adfs, (*bodies, *mains), frozen_as, experiment.population)

    for simpler in experiment.simpler_problems:
        frozen = tuple(Primitive(name, simpler.inputs) for name in _output_names(simpler))
        yield phase(simpler, _arguments(simpler.inputs), frozen)
        functions += frozen
    for stage in filter(lambda stage: stage.parts, experiment.stages):
        parts = [Subproblem(f"part{index + 1}", goal, inputs) for index in range(stage.parts or 0)]
        if stage.main is Main.SELECT:
            selecting = _selecting_phase(goal, parts)
            roots = tuple(branch.terminals[0] for branch in selecting.branches)
            yield from (*(phase(part, terminals, roots) for part in parts), selecting)
            return
        yield from (phase(part, terminals, _terminals(_output_names(part))) for part in parts)
        terminals += _terminals(name for part in parts for name in _output_names(part))
    yield phase(Subproblem("", goal, inputs), terminals, ())


def _selecting_phase(goal: Problem, parts: list[Subproblem]) -> Phase:
    """`select` has nothing to evolve, so it is a terminal that each part fills in on its cases."""
    by_output = zip(goal.definition.outputs, *map(_output_names, parts), strict=True)
    branches = (
        Branch(output, _terminals([f"(select {' '.join(names)})"]), ())
        for output, *names in by_output
    )
    return Phase(goal, (), tuple(branches), (), individuals=1)


def _output_names(scope: Subproblem) -> list[str]:
    outputs = scope.problem.definition.outputs
    if scope.name and len(outputs) == 1:
        return [scope.name]
    return [_within(scope.name, each) for each in outputs]


def _within(phase: str, branch: str) -> str:
    return f"{phase}.{branch}" if phase else branch


def _terminals(names: Iterable[str]) -> Primitives:
    return tuple(Primitive(name, 0) for name in names)


def _arguments(count: int) -> Primitives:
    return _terminals(f"arg{index}" for index in range(count))
