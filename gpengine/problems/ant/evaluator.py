"""Evaluates ant programs. The error is the number of pellets left uneaten.

A pose is 4 x the ant's cell + its heading. A place is a node's position in its tree, in prefix
order, and `then` is the place to go on from when that node is done.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.ant.definition import ACTIONS, FOOD, IF_FOOD_AHEAD, AntProblem
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluation.graph import Graph, Programs
from gpengine.records import Array

MOVE = ACTIONS.index("move")  # An action's node is its place among the actions.
ACTION_COUNT = len(ACTIONS)
HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # Clockwise from east, in rows and columns.
NEVER_FOOD = np.iinfo(np.int64).max

WALK_WORDS = 16
MARK_WORDS = WALK_WORDS - 2
# `reached` has a bit for the path to each node that was run. Paths can share a bit.
WALK = np.dtype([("epoch", "i8"), ("eaten", "i8"), ("reached", "i8", MARK_WORDS)])
PLACE = np.dtype([("node", "u4"), ("then", "u4"), ("path", "u4")])
STEP = np.dtype([("walk", "i8"), ("action", "u4"), ("then", "u4")])
CLOCK = np.dtype([("epoch", "i8"), ("meal", "i8")])


@record
class AntEvaluator(NamedTuple):
    """The `Evaluator` for the ant. It simulates each tree's walk, and caches the result by root."""

    steps: int
    pellets: int
    sensor_code: int
    poses_after: Array  # By action and pose.
    # Each meal, and each start of a walk, has a new number, so nothing needs clearing.
    eaten_at: Array  # By cell.
    restarted_at: Array  # By pose: the meal since which the program last began there.
    clock: Array
    walks: Array  # By root, so that a tree is walked once.
    places: Array
    steps_from: Array  # By place, and whether there is food ahead.

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> AntEvaluator:
        problem = setup.problem.definition
        assert isinstance(problem, AntProblem)
        has_food = np.array(problem.trail, bytes)[:, None].view(np.uint8) == ord(FOOD)
        return cls(
            steps=setup.problem.steps,
            pellets=problem.pellets,
            sensor_code=setup.language.codes.get(IF_FOOD_AHEAD, -1),
            poses_after=_poses_after(*has_food.shape),
            eaten_at=np.where(has_food.ravel(), 0, NEVER_FOOD),
            restarted_at=np.zeros(4 * has_food.size, np.int64),
            clock=np.ones(1, CLOCK),
            walks=np.zeros(setup.nodes, WALK),
            places=np.empty(setup.max_size, PLACE),
            steps_from=np.zeros((setup.max_size, 2), STEP),
        )

    @staticmethod
    def preferred_nodes(nodes: int) -> int:
        """Ask for a larger graph, because compacting it clears the cache of walks."""
        return max(nodes, min(4 * nodes, 2**18))

    @staticmethod
    def words_per_node(setup: EvaluatorSetup) -> int:
        return WALK_WORDS

    def with_more_nodes(self, setup: EvaluatorSetup) -> AntEvaluator:
        return self._replace(walks=np.zeros(setup.nodes, WALK))

    def prepare_runs(self, problem: ProblemInstance, seed: int, runs: range) -> int:
        return len(runs)

    @kernel
    def begin_run(self, run: int) -> None:
        pass

    @kernel
    def forget_values(self) -> None:
        self.clock[0].epoch += 1

    @kernel
    def freeze(self, programs: Programs, population: Population, cases: CaseSet) -> None:
        pass  # The ant has no stages.

    @kernel
    def measure(
        self, programs: Programs, population: Population, cases: CaseSet, outcome: Any
    ) -> None:
        pass

    @kernel
    def add_errors(
        self, programs: Programs, population: Population, cases: CaseSet, cohort: Span
    ) -> None:
        graph = programs.graph
        for individual in range(cohort.start, cohort.stop):
            if population.cancelled[0]:
                return
            root = programs.roots[individual, 0]
            walk = self.walks[root]
            if walk.epoch != self.clock[0].epoch:
                if self.walks_alike(graph, root, graph.originals[root]):
                    self.walks[root] = self.walks[graph.originals[root]]
                else:
                    walk.reached.fill(0)
                    walk.epoch, walk.eaten = self.clock[0].epoch, self.walk(graph, root)
            population.error[individual] = self.pellets - walk.eaten
            population.goal_error[individual] = self.pellets - walk.eaten
            population.passed[individual] = walk.eaten == self.pellets
            population.goal_hits[individual] = walk.eaten

    @kernel
    def walks_alike(self, graph: Graph, node: int, original: int) -> bool:
        """Whether a tree differs from an evaluated one only in code that was never run."""
        walk, path = self.walks[original], np.uint32(0)
        while walk.epoch == self.clock[0].epoch and node != original:
            if graph.nodes[node].code != graph.nodes[original].code:
                return False
            changes = changed = 0
            for position in range(graph.arity_at(node)):
                differs = graph.children[node, position] != graph.children[original, position]
                changes += differs
                changed += position * differs
            if changes != 1:
                return changes == 0
            path = _path_to_child(path, changed)
            if not walk.reached[_mark(path) >> 6] >> (_mark(path) & 63) & 1:
                return True
            node, original = graph.children[node, changed], graph.children[original, changed]
        return walk.epoch == self.clock[0].epoch

    @subroutine
    def walk(self, graph: Graph, root: int) -> int:
        """Run the program repeatedly until the steps are used, and return the pellets eaten."""
        start = meal = self.clock[0].meal + 1
        self.places[0].node, self.places[0].then, self.places[0].path = root, 0, 0
        place = pose = 0
        for _ in range(self.steps):
            if place == 0:
                # Back where it began before, with nothing eaten since, it would loop for ever.
                if self.restarted_at[pose] == meal:
                    break
                self.restarted_at[pose] = meal
            cell_ahead = self.poses_after[MOVE, pose] >> 2
            if self.eaten_at[cell_ahead] < start:
                step = self.next_step(graph, place, 1, start)
                if step.action == MOVE:
                    meal += 1
                    self.eaten_at[cell_ahead] = meal
            else:
                step = self.next_step(graph, place, 0, start)
            pose, place = self.poses_after[step.action, pose], step.then
        self.clock[0].meal = meal
        return meal - start

    @kernel
    def next_step(self, graph: Graph, place: int, food_ahead: int, walk: int) -> Any:
        """The tree's next action from a place, and where it goes on. Cached for one walk."""
        step = self.steps_from[place, food_ahead]
        if step.walk != walk:
            node, then = self.places[place].node, self.places[place].then
            path, reached = self.places[place].path, self.walks[self.places[0].node].reached
            while True:
                reached[_mark(path) >> 6] |= 1 << (_mark(path) & 63)
                if node < ACTION_COUNT:
                    break
                chosen = 0
                if graph.nodes[node].code == self.sensor_code:
                    chosen = 1 - food_ahead
                else:
                    later = place + graph.tree_size(node)
                    for position in range(graph.arity_at(node) - 1, 0, -1):
                        later -= graph.tree_size(graph.children[node, position])
                        self.places[later].node = graph.children[node, position]
                        self.places[later].path = _path_to_child(path, position)
                        self.places[later].then, then = then, later
                place += 1 + chosen * graph.tree_size(graph.children[node, 0])
                node, path = graph.children[node, chosen], _path_to_child(path, chosen)
            step.walk, step.action, step.then = walk, node, then
        return step


@kernel
def _path_to_child(path: Any, position: int) -> Any:
    """A hash of the way down from the root, which no change elsewhere in the tree alters."""
    return np.uint32((path + position + 1) * 0x9E3779B1)


@kernel
def _mark(path: Any) -> int:
    """The bit of `reached` that stands for a path."""
    return path * (64 * MARK_WORDS) >> 32


@lru_cache(maxsize=4)
def _poses_after(rows: int, columns: int) -> Array:
    """A table of the pose that follows each action from each pose."""
    row, column, heading = np.indices((rows, columns, 4), np.int32).reshape(3, -1)
    down, across = np.array(HEADINGS, np.int8).T[:, heading]
    after = {
        "move": (row + down, column + across, heading),
        "left": (row, column, heading - 1),
        "right": (row, column, heading + 1),
    }
    shape = rows, columns, 4
    poses = [np.ravel_multi_index(after[action], shape, mode="wrap") for action in ACTIONS]
    return np.array(poses, np.uint32)
