"""The primitive set of an experiment's programs, and the integer code of each primitive."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpengine.population import PHASE
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.primitives import CONSTANT, Primitive
from gpengine.records import Array

Primitives = tuple[Primitive, ...]


class Branch(NamedTuple):
    """One tree of an individual, and what it may contain."""

    name: str
    terminals: Primitives
    functions: Primitives


class Phase(NamedTuple):
    """The life of one population, with its problem and its programs' branches.

    Only simplified problems and partitions give a run several phases.
    """

    problem: ProblemInstance  # What its history is measured on.
    adfs: Primitives
    branches: tuple[Branch, ...]  # One for each ADF, then one for each output.
    frozen_as: Primitives  # What the outputs of its best individual are to later phases.
    individuals: int


@dataclass(frozen=True)
class Language:
    """The primitives and branches of an experiment's programs, over all phases of a run."""

    phases: tuple[Phase, ...]
    inputs: Primitives
    selects_parts: bool  # Whether a partition's parts are joined by `select`.
    extras: Primitives = ()  # Those that only a finished program has, around its evolved trees.
    joined_as: str | None = None  # The one tree that a finished program's genes are summed into.

    @cached_property
    def parts(self) -> Primitives:
        """The frozen functions of a partition, which are terminals."""
        frozen = (primitive for phase in self.phases for primitive in phase.frozen_as)
        return tuple(dict.fromkeys(primitive for primitive in frozen if not primitive.arity))

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """The branches of all phases. A whole program has a tree for each."""
        return tuple(branch for phase in self.phases for branch in phase.branches)

    @property
    def program_branches(self) -> list[str]:
        """The names of a finished program's trees."""
        return [self.joined_as] if self.joined_as else [branch.name for branch in self.branches]

    @cached_property
    def arguments(self) -> Primitives:
        """The terminals arg0, arg1 and so on: enough for any ADF or frozen function."""
        defined = (function for phase in self.phases for function in phase.adfs + phase.frozen_as)
        return argument_terminals(max((function.arity for function in defined), default=0))

    @cached_property
    def terminals(self) -> Primitives:
        has_constants = CONSTANT in self.branches[-1].terminals
        return self.inputs + self.parts + self.arguments + ((CONSTANT,) if has_constants else ())

    @cached_property
    def codes(self) -> dict[Primitive, int]:
        """The integer code of each primitive.

        The terminals come first. A phase's ADFs have consecutive codes, as do its outputs.
        """
        functions = (primitive for branch in self.branches for primitive in branch.functions)
        adfs = dict.fromkeys(adf for phase in self.phases for adf in phase.adfs)
        others = dict.fromkeys(primitive for primitive in functions if primitive not in adfs)
        in_order = dict.fromkeys((*self.terminals, *others, *adfs, *self.extras))
        return {primitive: code for code, primitive in enumerate(in_order)}

    @property
    def primitives(self) -> Primitives:
        return tuple(self.codes)

    @cached_property
    def greatest_arity(self) -> int:
        return max(primitive.arity for primitive in self.codes)

    @cached_property
    def most_branches(self) -> int:
        return max(len(phase.branches) for phase in self.phases)

    @cached_property
    def most_adfs(self) -> int:
        return max(len(phase.adfs) for phase in self.phases)

    def phase_table(self) -> Array:
        """The phases, as compiled code reads them."""
        table, first_branch = np.zeros(len(self.phases), PHASE), 0
        for number, phase in enumerate(self.phases):
            row = table[number]
            row["number"], row["individuals"] = number, phase.individuals
            row["cases"], row["adfs"] = phase.problem.cases, len(phase.adfs)
            row["first_branch"], row["branches"] = first_branch, len(phase.branches)
            row["first_adf_code"] = self.codes[phase.adfs[0]] if phase.adfs else 0
            row["first_frozen_code"] = self.codes[phase.frozen_as[0]] if phase.frozen_as else 0
            first_branch += len(phase.branches)
        return table


def terminals_named(names: Iterable[str]) -> Primitives:
    return tuple(Primitive(name, 0) for name in names)


def argument_terminals(count: int) -> Primitives:
    return terminals_named(f"arg{index}" for index in range(count))
