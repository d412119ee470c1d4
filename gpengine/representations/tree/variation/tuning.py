"""Tunes the constants of a regression tree by one Levenberg-Marquardt step.

The derivatives are finite differences. Each is an evaluation, and the run is charged for it.
"""

from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.instructions import centred_dot, signed
from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.normal_equations import solve_normal_equations
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population, copy_genome
from gpengine.problems.evaluation.graph import Programs
from gpengine.records import Array
from gpengine.representations.base import Parents
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.variation.points import Grafter

MAX_CONSTANTS = 8  # In one step.
MAX_LEAVES = 64  # That are searched for constants, from a random one on.
DIFFERENCE, DAMPING = 1e-7, 1e-3


@record
class NoTuner(NamedTuple):
    """Stands in for the tuner where constants are not tuned."""

    unused: int = 0

    @kernel
    def tune(self, arena: Arena, parents: Parents, offspring: Array, place: int) -> None:
        pass


@record
class ConstantTuner(NamedTuple):
    """It needs an evaluator that leaves its `residuals`. Constants in ADFs are not tuned."""

    chance: float
    grafter: Grafter
    trial: Population
    leaves: Array  # The rank of each constant among the tree's leaves.
    values: Array
    residuals: Array
    jacobian: Array
    matrix: Array
    step: Array

    @classmethod
    def allocate(
        cls, chance: float, grafter: Grafter, trial: Population, cases: int
    ) -> ConstantTuner:
        return cls(
            chance=float(chance),
            grafter=grafter,
            trial=trial,
            leaves=np.zeros(MAX_CONSTANTS, np.int64),
            values=np.zeros(MAX_CONSTANTS),
            residuals=np.zeros(cases),
            jacobian=np.zeros((MAX_CONSTANTS, cases)),
            matrix=np.zeros((MAX_CONSTANTS, MAX_CONSTANTS)),
            step=np.zeros(MAX_CONSTANTS),
        )

    @property
    def nodes_needed(self) -> int:
        """Each constant is replaced twice, and each time a path to the root is copied."""
        return 2 * MAX_CONSTANTS * self.grafter.max_depth

    @kernel
    def tune(self, arena: Arena, parents: Parents, offspring: Array, place: int) -> None:
        """Replace the child's main tree by a tuned one, if that has less error."""
        if not parents.random.chance(self.chance):
            return
        main = parents.population.phase[0].branches - 1
        tree = signed(offspring[place, main])
        count = self.find_constants(arena, tree, parents.random)
        if not count or not parents.scoring.can_afford_trials(count + 2):
            return
        copy_genome(offspring, place, self.trial.genomes, 0)
        error = self.score(arena, parents, tree, self.residuals)
        if error == np.inf:
            return
        for k in range(count):
            self.differentiate(arena, parents, tree, k)
        self.find_step(count)
        for k in range(count):
            tree = self.with_constant(arena, tree, k, self.values[k] - self.step[k])
        if self.score(arena, parents, tree, self.residuals) < error:
            offspring[place, main] = tree

    @kernel
    def find_constants(self, arena: Arena, tree: int, random: Random) -> int:
        leaves, count = signed(arena.graph.nodes[tree].leaves), 0
        first = random.below(leaves)
        for offset in range(min(leaves, MAX_LEAVES)):
            rank = (first + offset) % leaves
            leaf = self.grafter.walk_to(arena, tree, False, rank).subtree
            if arena.graph.nodes[leaf].code == arena.graph.constant_code and count < MAX_CONSTANTS:
                self.leaves[count], self.values[count] = rank, arena.graph.constants[leaf]
                count += 1
        return count

    @kernel
    def differentiate(self, arena: Arena, parents: Parents, tree: int, k: int) -> None:
        change, slopes = DIFFERENCE * max(abs(self.values[k]), 1.0), self.jacobian[k]
        moved = self.with_constant(arena, tree, k, self.values[k] + change)
        is_finite = self.score(arena, parents, moved, slopes) < np.inf
        for i in range(len(slopes)):
            slopes[i] = (slopes[i] - self.residuals[i]) / change if is_finite else 0.0

    @kernel
    def find_step(self, count: int) -> None:
        for k in range(count):
            self.step[k] = centred_dot(self.jacobian[k], 0.0, self.residuals, 0.0)
            for other in range(k + 1):
                self.matrix[k, other] = centred_dot(
                    self.jacobian[k], 0.0, self.jacobian[other], 0.0
                )
            self.matrix[k, k] *= 1 + DAMPING
        solve_normal_equations(self.matrix, self.step, count)
        for k in range(count):
            self.step[k] = self.step[k] if abs(self.step[k]) < np.inf else 0.0

    @subroutine
    def with_constant(self, arena: Arena, tree: int, k: int, value: float) -> int:
        point = self.grafter.walk_to(arena, tree, False, self.leaves[k])
        return signed(self.grafter.graft(arena, point, signed(arena.add_constant(value))))

    @subroutine
    def score(self, arena: Arena, parents: Parents, tree: int, residuals: Array) -> float:
        """The error with this main tree. Its residuals are copied out."""
        trial, scoring = self.trial, parents.scoring
        trial.genomes[0, trial.phase[0].branches - 1] = tree
        scoring.score(Programs(arena.graph, trial.genomes), trial, Span(0, 1), True)
        evaluator: Any = scoring.evaluator
        for i in range(len(residuals)):
            residuals[i] = evaluator.residuals[i]
        return trial.error[0]
