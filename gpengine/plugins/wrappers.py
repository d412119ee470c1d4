"""Wrappers through which the engine calls a plug-in. They set loop budgets and check results."""

from typing import NamedTuple

from gpengine.compiler.checks import MIN_LOOP_BUDGET, guarded
from gpengine.compiler.instructions import set_loop_budget
from gpengine.compiler.kernel import kernel, record
from gpengine.errors import MisuseError
from gpengine.kernels.random import Random
from gpengine.population import Population
from gpengine.representations.tree.variation.trees import Operator, Trees
from gpengine.search.fitness import FitnessFunction
from gpengine.search.selection.base import Selector
from gpengine.stages.automatic import StageState, StagingRule

TURNS_PER_CASE = 10


class LoopBudgets(NamedTuple):
    """The most turns that a plug-in's loop may take: enough for many passes over all errors."""

    usual: int
    prepare: int  # `prepare` may make such passes for each individual.

    @classmethod
    def of(cls, population: int, cases: int) -> LoopBudgets:
        one_pass = TURNS_PER_CASE * population * cases
        return cls(
            usual=MIN_LOOP_BUDGET + one_pass,
            prepare=min(MIN_LOOP_BUDGET + one_pass * population, 2**62),
        )


@record
class PluginSelector(NamedTuple):
    """Wraps a selection plug-in, and checks that it chooses a member of the population."""

    method: Selector
    budgets: LoopBudgets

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
class PluginFitness(NamedTuple):
    """Wraps a fitness plug-in."""

    method: FitnessFunction
    budgets: LoopBudgets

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
class PluginStaging(NamedTuple):
    """Wraps a staging plug-in, and checks that its number of cases is finite."""

    rule: StagingRule
    budgets: LoopBudgets

    @kernel
    @guarded
    def choose_cases(self, stage: StageState) -> int:
        set_loop_budget(self.budgets.usual)
        cases = self.rule.choose_cases(stage)
        if not abs(cases) < 2.0**63:
            raise MisuseError("staging", "it chose NaN or infinity as its number of cases")
        return int(cases)


@record
class PluginOperator(NamedTuple):
    """Wraps a variation plug-in. A child that is past the limits becomes a copy of the parent."""

    operator: Operator
    trial: Population  # A population of one, in which `Trees.error_of` scores a tree.
    budgets: LoopBudgets

    @kernel
    @guarded
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        set_loop_budget(self.budgets.usual)
        child = self.operator.vary(trees, tree, random)
        if not abs(child) < 2.0**63 or child != int(child):
            raise MisuseError("variation", "it returned a number that is not a tree")
        return int(child) if trees.is_allowed(int(child)) else tree
