"""The primitives that an experiment's programs are made of, and the code of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpengine.population import PHASE
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.primitives import CONSTANT, Primitive
from gpengine.records import Records

Primitives = tuple[Primitive, ...]


class Branch(NamedTuple):
    """One tree of an individual, and what it may contain."""

    name: str
    terminals: Primitives
    functions: Primitives


class Phase(NamedTuple):
    """The life of one population. Only simplified problems and partitions give a run several."""

    problem: ProblemInstance  # What its history is measured on.
    adfs: Primitives
    branches: tuple[Branch, ...]  # One for each ADF, then one for each output.
    frozen_as: Primitives  # What the outputs of its best individual are to later phases.
    individuals: int


@dataclass(frozen=True)
class Language:
    phases: tuple[Phase, ...]
    inputs: Primitives
    selects_parts: bool  # Whether a partition's parts are joined by `select`.

    @cached_property
    def parts(self) -> Primitives:
        """The frozen functions of a partition, which are terminals."""
        frozen = (each for phase in self.phases for each in phase.frozen_as)
        return tuple(dict.fromkeys(each for each in frozen if not each.arity))

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """A whole program has a tree for each."""
        return tuple(branch for phase in self.phases for branch in phase.branches)

    @cached_property
    def arguments(self) -> Primitives:
        defined = (each for phase in self.phases for each in phase.adfs + phase.frozen_as)
        return argument_terminals(max((each.arity for each in defined), default=0))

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

    @cached_property
    def most_adfs(self) -> int:
        return max(len(phase.adfs) for phase in self.phases)

    def phase_table(self) -> Records:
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
