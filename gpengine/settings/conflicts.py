"""Finds combinations of settings that are invalid together. Each component adds its own checks."""

from collections.abc import Iterator
from typing import Any

from gpengine import limits
from gpengine.plugins.declaration import Kind, loaded_names
from gpengine.plugins.resolving import ROLES
from gpengine.schema.settings import Fault
from gpengine.settings.components import (
    REPRESENTATIONS,
    SEARCHES,
    SELECTIONS,
    chosen_components,
    unused_keys,
)
from gpengine.stages.conflicts import stage_conflicts
from gpengine.stages.stage import Pick

# The parameter is an `Experiment`, which is not imported, since it calls this as it is made.


def conflicts(experiment: Any) -> Iterator[Fault]:
    """Yield an experiment's faults. Show only the first: each check assumes earlier ones passed."""
    if experiment.baseline == experiment.name:
        yield Fault("baseline", "must be another experiment")
    yield from _budget_conflicts(experiment)
    yield from _plugin_conflicts(experiment)
    yield from _problem_conflicts(experiment)
    setup = experiment.setup
    gives_up = experiment.give_up_after is not None
    yield from stage_conflicts(setup.stages, setup.problem, setup.last_generation, gives_up)
    for component in chosen_components(experiment):
        yield from component.of(experiment).conflicts(setup)
    if setup.stages and experiment.fitting:
        yield Fault(
            "stages",
            "cannot go with multi-gene, scaled, standardised or tuned models, or squared error",
        )
    if key := experiment.first_changed(*unused_keys(experiment)):
        yield Fault(key, f"is not used by {_describe_method(experiment, key)}")


def _describe_method(experiment: Any, key: str) -> str:
    """The choice that leaves a setting unused."""
    for name, other in REPRESENTATIONS.items():
        is_its = key in other.model_fields or key in other.variation.model_fields
        if is_its and name != experiment.representation:
            return f"the {experiment.representation} representation"
    search = f"{experiment.search} search"
    selects = "selection" in SEARCHES[experiment.search].model_fields
    return f"{search} with {experiment.selection} selection" if selects else search


def _budget_conflicts(experiment: Any) -> Iterator[Fault]:
    if experiment.evaluations is None:
        if experiment.generations is None:
            yield Fault("generations", "is required, unless there is a budget of evaluations")
    elif experiment.evaluations < experiment.population:
        yield Fault("evaluations", "must be at least the population, to pay for generation 0")
    elif experiment.last_generation > limits.GENERATIONS:
        yield Fault("evaluations", f"would take over {limits.GENERATIONS:,} generations")


def _plugin_conflicts(experiment: Any) -> Iterator[Fault]:
    kinds = {plugin.declaration.name: plugin.declaration.kind for plugin in experiment.plugins}
    in_use = {*(experiment.functions or ()), experiment.problem.name.partition("@")[0]}
    for role in ROLES:
        name = getattr(experiment, role)
        in_use.add(name)
        built_in = SELECTIONS if role is Kind.SELECTION else ()
        if name is not None and name not in built_in and kinds.get(name) is not role:
            known = [*built_in, *loaded_names(role)]
            choices = f"choose from {', '.join(known)}, or " if known else ""
            yield Fault(role, f'there is no "{name}"; {choices}name its file with --plugin')
    for name in kinds.keys() - in_use:
        yield Fault(f"plugins.{name}", "is not in use in this experiment")
    if experiment.staging and all(stage.pick is not Pick.AUTOMATIC for stage in experiment.stages):
        yield Fault("staging", "rules an automatic stage, and there is none")


def _problem_conflicts(experiment: Any) -> Iterator[Fault]:
    problem = experiment.problem
    if not experiment.chosen_representation.suits(problem.definition):
        yield Fault("representation", f"{experiment.representation} is not for {problem.name}")
    functions = (*problem.definition.all_functions, *experiment.plugin_functions)
    known = [function.name for function in functions]
    for name in experiment.functions or ():
        if name not in known:
            hint = f"; choose from {' '.join(known)}"  # The nearest name may lack its protection.
            yield Fault("functions", f'{problem.name} has no function "{name}"{hint}')
    if experiment.constants and not problem.definition.has_real_numbers:
        yield Fault("constants", "only regression problems have constants")
