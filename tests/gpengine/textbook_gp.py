"""A run as docs/algorithm.md describes it, in plain Python, with none of the engine's shortcuts.

It draws the same random numbers in the same order, so its runs must be identical to the engine's.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add
from statistics import mean, pvariance

import numpy as np

from gpengine import Problem, Stage
from gpengine.problems.ant.definition import AntProblem
from gpengine.problems.regression.definition import RegressionProblem
from tests.gpengine.interpreter import (
    boolean_cases,
    case_errors,
    parse,
    pellets_eaten,
    regression_cases,
    size,
)
from tests.gpengine.textbook_operators import Breeder, Dice, entrants, fittest_first, selector


@dataclass
class Individual:
    trees: dict
    errors: list
    hits: int

    def error(self, cases=None):
        return reduce(add, self.errors if cases is None else [self.errors[each] for each in cases])

    @property
    def size(self):
        return sum(map(size, self.trees.values()))


class TextbookRun:
    def __init__(self, experiment, seed, number):
        self.settings, self.dice, goal = experiment, Dice(seed, number), experiment.problem
        self.goal_cases, self.test_cases = [None], []
        if isinstance(goal.definition, RegressionProblem):
            self.goal_cases, self.test_cases = regression_cases(goal, seed, number)
        elif not isinstance(goal.definition, AntProblem):
            self.goal_cases = boolean_cases(goal)
        self.history, self.frozen, self.phases = [], {}, iter(experiment.language.phases)
        self.individuals = self.goal_only = self.adjusted = self.deadline = 0
        self.stage_number, self.solved = -1, False
        self.stages = list(self.listed_stages())
        self.problems = (each.problem for each in self.settings.setup.simpler_problems)
        self.evolve()

    def listed_stages(self):
        """Each with its cases, unless they are drawn. None stands for the goal."""
        total = len(self.goal_cases)
        for stage in self.settings.stages:
            if stage.ladder:
                rungs = [2**inputs for inputs in range(2, 7) if 2**inputs < total]
                spare = self.settings.generations - len(rungs)
                allocation = spare if stage.generations is None else stage.generations
                for cases in rungs:
                    yield Stage(ladder=True, generations=allocation * (cases == 4)), range(cases)
            elif stage.problem:
                yield stage, range(Problem(name=stage.problem).cases)
            elif stage.cases:
                yield stage, range(stage.skip, stage.skip + stage.cases)
            for k in range(stage.parts or 0):
                yield stage, range(total * k // stage.parts, total * (k + 1) // stage.parts)
        yield Stage(cases=total, generations=0), range(total)

    @property
    def at_goal(self):
        return self.stage_number == len(self.stages) - 1

    @property
    def freezes(self):
        return not self.stage.cases

    def evolve(self):
        settings, self.must_freeze = self.settings, True
        for self.generation in range(settings.generations + 1):
            before = self.individuals
            if self.must_freeze:
                self.begin_phase()
            elif settings.search == "random":
                self.admit(self.breeder.random_population(settings.population))
            elif settings.search == "steady-state":
                self.breed_steadily()
            else:
                self.breed_generation()
            self.note()
            is_last_phase = not any(
                each.cases is None for each, _ in self.stages[self.stage_number :]
            )
            stalled = self.generation - self.last_gain >= (settings.give_up_after or math.inf)
            selected = self.at_goal and any(each.main == "select" for each in settings.stages)
            self.goal_only += self.individuals - before
            if self.solved or selected or (is_last_phase and stalled):
                break
            if not (
                self.at_goal or self.stage.checks_goal or self.generation == settings.generations
            ):
                self.goal_only = 0
        self.best_fitness, self.program = self.best.error(), self.frozen | self.best.trees
        errors = case_errors(self.program, self.test_cases)
        self.test_error = reduce(add, errors) / len(errors) if errors else math.nan

    def begin_phase(self):
        if self.history:
            self.frozen |= self.best.trees
            self.deadline += 1
        phase, self.best, self.must_freeze = next(self.phases), None, False
        problem = next(self.problems, self.settings.problem)
        self.next_stage()
        self.table = self.goal_cases
        if self.freezes:  # Its inputs and outputs go by other names.
            names = [branch.name for branch in phase.branches[len(phase.adfs) :]]
            self.table = [
                (
                    {f"arg{i}": x for i, x in enumerate(inputs.values())}
                    if not self.stage.parts
                    else inputs,
                    dict(zip(names, outputs.values(), strict=True)),
                )
                for inputs, outputs in boolean_cases(problem)
            ]
        self.breeder = Breeder(self.settings, phase.branches, self.dice)
        self.admit(self.breeder.random_population(phase.individuals))

    def next_stage(self):
        self.stage_number += 1
        self.stage, cases = self.stages[self.stage_number]
        self.deadline += math.inf if self.stage.generations is None else self.stage.generations
        self.take_cases(cases)

    def take_cases(self, cases):
        if self.stage.pick in ("random", "redrawn"):
            cases = self.dice.subset(len(cases), len(self.goal_cases))
        self.cases, self.least_error, self.last_gain = cases, math.inf, self.generation

    def fitness(self):
        parsimony = self.settings.parsimony
        return [each.error(self.cases) + parsimony * each.size for each in self.population]

    def breeding(self):
        """A function that does one breeding event on the population as it is scored now."""
        errors = [[each.errors[case] for case in self.cases] for each in self.population]
        select = selector(self.settings, self.fitness(), errors, self.dice)
        return lambda: self.breeder.children(lambda: self.population[select()].trees)

    def breed_generation(self):
        elites = fittest_first(self.fitness())[: self.settings.elitism]
        offspring, breed = [self.population[each].trees for each in elites], self.breeding()
        if self.stage.pick == "redrawn":
            self.take_cases(self.cases)
        while len(offspring) < len(self.population):
            offspring += breed()
        self.admit(offspring[: len(self.population)])

    def breed_steadily(self):
        for born in range(1, len(self.population) + 1):
            child = self.evaluated(self.breeding()()[0])
            loser = max(entrants(self.settings, self.dice), key=self.fitness().__getitem__)
            self.population[loser] = child
            self.individuals += 1
            self.score([child], is_complete=born == len(self.population))
            if self.solved or self.must_freeze:
                return

    def admit(self, programs):
        self.population = [self.evaluated(each) for each in programs]
        self.individuals += len(programs)
        self.score(self.population, is_complete=True)

    def evaluated(self, trees):
        if isinstance(self.settings.problem.definition, AntProblem):
            eaten = pellets_eaten(trees["main"], self.settings.problem.steps)
            return Individual(trees, [89 - eaten], eaten)
        program = {name: with_select(tree) for name, tree in (self.frozen | trees).items()}
        errors = case_errors(program, self.table)
        return Individual(trees, errors, sum(error <= 0.01 for error in errors))

    def score(self, cohort, is_complete):
        self.adjusted += len(cohort) * len(self.cases) / len(self.goal_cases)
        judged_on = self.cases if self.freezes else None
        for each in cohort:
            if each.error(self.cases) < self.least_error:
                self.least_error, self.last_gain = each.error(self.cases), self.generation
            if not self.best or each.error(judged_on) < self.best.error(judged_on):
                self.best = each
        passing = [each for each in cohort if self.passes(each, self.cases)]
        is_due = is_complete and self.generation >= self.deadline
        if self.freezes:
            self.must_freeze = bool(passing) or is_due
            return
        if self.at_goal or self.stage.checks_goal:
            self.check(passing[:1] if self.stage.pick == "automatic" else passing)
        elif passing:
            self.last_gain = self.generation
            passed = sum(self.passes(each, self.cases) for each in self.population)
            is_due |= passed / len(self.population) >= self.stage.saturation
        if self.solved or self.at_goal:
            return
        if is_due:
            self.next_stage()
        elif passing and self.stage.pick == "automatic":
            self.take_cases(range(min(2 * len(self.cases), len(self.goal_cases))))
        else:
            return
        self.score(self.population, is_complete)

    def passes(self, individual, cases):
        goal, errors = self.settings.problem, [individual.errors[each] for each in cases]
        if goal.threshold is not None:
            return individual.error(cases) / len(cases) <= goal.threshold
        if not goal.data or goal.solved == "hits":
            return max(errors) <= 0.01
        if math.inf in errors:
            return False
        # Fractions are exact at any scale.
        targets = [Fraction(*outputs.values()) for _, outputs in self.goal_cases]
        variance = pvariance(targets) or targets[0] ** 2
        return mean(Fraction(error) ** 2 for error in errors) <= variance / 1000

    def check(self, candidates):
        for each in candidates:
            self.adjusted += len(self.cases) < len(self.goal_cases)
            if self.passes(each, range(len(self.goal_cases))):
                self.solved, self.best = True, each
                return

    def note(self):
        errors, hits = (
            [each.error() for each in self.population],
            [each.hits for each in self.population],
        )
        finite = [error for error in errors if error < math.inf]
        # Added in order, as the engine does: at 1e170, the square of a last digit overflows.
        centre = reduce(add, finite) / len(finite) if finite else math.inf
        with np.errstate(all="ignore"):
            self.history.append(
                {
                    "best_fitness": min(errors),
                    "mean_fitness": centre,
                    "fitness_variance": np.var(finite, mean=centre) if finite else math.inf,
                    "best_hits": max(hits),
                    "mean_hits": np.mean(hits),
                    "mean_size": np.mean([each.size for each in self.population]),
                    "stage": self.stage_number,
                }
            )


def with_select(tree):
    """To the engine `(select part1 part2)` is one terminal."""
    return parse(tree[0]) if tree[0].startswith("(select") else tree
