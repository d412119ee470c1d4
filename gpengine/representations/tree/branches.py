"""Works out the trees that an individual has in each phase, and what each may contain."""

from collections.abc import Callable, Iterator

from gpengine.components.setup import RunSetup
from gpengine.problems.language import (
    Branch,
    Language,
    Phase,
    Primitives,
    argument_terminals,
    terminals_named,
)
from gpengine.problems.primitives import CONSTANT, Primitive
from gpengine.problems.problem import Problem
from gpengine.stages.stage import Main, Subproblem

AdfArities = Callable[[int], tuple[int, ...]]  # Given the number of inputs of a phase's problem.


def tree_language(setup: RunSetup, adfs_for: AdfArities, are_nested: bool) -> Language:
    """Build the language of a run's trees. `are_nested` lets an ADF call those before it."""
    phases = tuple(_phases(setup, adfs_for, are_nested))
    return Language(phases, terminals_named(setup.problem.definition.inputs), setup.selects_parts)


def _phases(setup: RunSetup, adfs_for: AdfArities, are_nested: bool) -> Iterator[Phase]:
    """Yield a phase for each simplified problem, each part of a partition, and then the goal."""
    goal, functions = setup.problem, setup.functions
    inputs = len(goal.definition.inputs)
    terminals = terminals_named(goal.definition.inputs)
    if setup.constants:
        terminals += (CONSTANT,)

    def phase(scope: Subproblem, leaves: Primitives, frozen_as: Primitives) -> Phase:
        arities = enumerate(adfs_for(scope.inputs))
        adfs = tuple(
            Primitive(_qualified_name(scope.name, f"adf{i}"), arity) for i, arity in arities
        )
        earlier = [adfs[:index] if are_nested else () for index in range(len(adfs))]
        bodies = (
            Branch(adf.name, argument_terminals(adf.arity), functions + callable_adfs)
            for adf, callable_adfs in zip(adfs, earlier, strict=True)
        )
        mains = (Branch(name, leaves, functions + adfs) for name in _output_names(scope))
        return Phase(scope.problem.instance, adfs, (*bodies, *mains), frozen_as, setup.population)

    for simpler in setup.simpler_problems:
        frozen = tuple(Primitive(name, simpler.inputs) for name in _output_names(simpler))
        yield phase(simpler, argument_terminals(simpler.inputs), frozen)
        functions += frozen
    for stage in setup.stages:
        if not stage.parts:
            continue
        parts = [Subproblem(f"part{index + 1}", goal, inputs) for index in range(stage.parts)]
        if stage.main is Main.SELECT:
            selecting = _selecting_phase(goal, parts)
            roots = tuple(branch.terminals[0] for branch in selecting.branches)
            for part in parts:
                yield phase(part, terminals, roots)
            yield selecting
            return
        for part in parts:
            yield phase(part, terminals, terminals_named(_output_names(part)))
        terminals += terminals_named(name for part in parts for name in _output_names(part))
    yield phase(Subproblem("", goal, inputs), terminals, ())


def _selecting_phase(goal: Problem, parts: list[Subproblem]) -> Phase:
    """The last phase of a partition whose parts are joined by `select`.

    `select` has nothing to evolve, so it is a terminal that each part fills in on its cases.
    """
    by_output = zip(goal.definition.outputs, *map(_output_names, parts), strict=True)
    branches = (
        Branch(output, terminals_named([f"(select {' '.join(names)})"]), ())
        for output, *names in by_output
    )
    return Phase(goal.instance, (), tuple(branches), (), individuals=1)


def _output_names(scope: Subproblem) -> list[str]:
    outputs = scope.problem.definition.outputs
    if scope.name and len(outputs) == 1:
        return [scope.name]
    return [_qualified_name(scope.name, output) for output in outputs]


def _qualified_name(phase: str, branch: str) -> str:
    return f"{phase}.{branch}" if phase else branch
