"""Combinations of settings that make no sense. Each is refused, with the reason."""

from collections.abc import Iterator

from gpengine import limits
from gpengine.goal import Problem
from gpengine.methods import BREEDING_CHANCES, LEXICASES, Search, Selection
from gpengine.plugins.declaration import Kind, loaded_names
from gpengine.plugins.resolving import ROLES
from gpengine.problems import find_problem
from gpengine.problems.ant import AntProblem
from gpengine.problems.boolean import BooleanProblem
from gpengine.problems.regression import RegressionProblem
from gpengine.settings import Fault
from gpengine.stage import Main, Pick, Stage
lazy from gpengine.experiment import Experiment

BREEDING = (
    "selection",
    "tournament",
    "elitism",
    "parsimony",
    "variation",
    "fitness",
    *BREEDING_CHANCES,
)


def conflicts(experiment: Experiment) -> Iterator[Fault]:
    if experiment.baseline == experiment.name:
        yield Fault("baseline", "must be another experiment")
    for check in (_with_plugins, _with_the_problem, _among_stages, _in_selection, _in_search):
        yield from check(experiment)


def _with_plugins(experiment: Experiment) -> Iterator[Fault]:
    kinds = {each.declaration.name: each.declaration.kind for each in experiment.plugins}
    in_use = {*(experiment.functions or ()), experiment.problem.name.partition("@")[0]}
    for role in ROLES:
        in_use.add(name := getattr(experiment, role))
        if name is not None and not isinstance(name, Selection) and kinds.get(name) is not role:
            known = [*(Selection if role is Kind.SELECTION else ()), *loaded_names(role)]
            choices = f"choose from {', '.join(known)}, or " if known else ""
            yield Fault(role, f'there is no "{name}"; {choices}name its file with --plugin')
    for name in kinds.keys() - in_use:
        yield Fault(f"plugins.{name}", "is not in use in this experiment")
    if not experiment.variation and experiment.first_changed("variation_chance"):
        yield Fault("variation_chance", "needs a variation from a plug-in")
    if experiment.staging and all(each.pick is not Pick.AUTOMATIC for each in experiment.stages):
        yield Fault("staging", "rules an automatic stage, and there is none")
    if experiment.fitness and (experiment.parsimony or experiment.selection in LEXICASES):
        yield Fault("fitness", "takes the place of parsimony, and lexicase would not look at it")


def _with_the_problem(experiment: Experiment) -> Iterator[Fault]:
    problem = experiment.problem
    known = [each.name for each in (*problem.definition.all_functions, *experiment.own_functions)]
    for name in experiment.functions or ():
        if name not in known:
            hint = f"; choose from {' '.join(known)}"  # The nearest name may lack its protection.
            yield Fault("functions", f'{problem.name} has no function "{name}"{hint}')
    if experiment.constants and not isinstance(problem.definition, RegressionProblem):
        yield Fault("constants", "only regression problems have constants")
    if experiment.adfs and isinstance(problem.definition, AntProblem):
        yield Fault("adfs", "the ant's actions have no values to pass to an ADF")


def _among_stages(experiment: Experiment) -> Iterator[Fault]:
    taken, previous = 0, None
    for position, stage in enumerate(experiment.stages):
        for key, message in _in_stage(stage, previous, experiment.problem):
            yield Fault(f"stages.{position}.{key}", message)
        taken, previous = taken + stage.generations_taken(experiment.problem), stage
        if taken > experiment.generations:
            message = f"stages take {taken} generations; a run has {experiment.generations}"
            fresh = not all(each.cases for each in experiment.stages[: position + 1])
            reason = " (a fresh population takes one)" if fresh else ""
            yield Fault(f"stages.{position}.generations", message + reason)
    if experiment.give_up_after and previous:
        if previous.main is Main.SELECT:
            yield Fault("give_up_after", "with select, nothing evolves after the parts")
        if previous.pick is Pick.REDRAWN and previous.generations is None:
            yield Fault("give_up_after", "a gain cannot be told on cases that are redrawn")


def _in_stage(stage: Stage, previous: Stage | None, goal: Problem) -> Iterator[Fault]:
    kind = stage.kind
    if isinstance(goal.definition, AntProblem):
        yield Fault(kind, "the ant has one walk, so no subsets of cases and no smaller problem")
    if not stage.cases and not isinstance(goal.definition, BooleanProblem):
        yield Fault(kind, "only Boolean problems have stages that freeze a function")
    if (stage.parts or (stage.cases or 0) + stage.skip) > goal.cases:
        yield Fault(kind, f"the goal has only {goal.cases} cases")
    if stage.ladder and not stage.simpler_problems(goal):
        yield Fault(kind, f"a goal of {goal.cases} cases is too small for a ladder")
    if previous and (previous.ladder or stage.ladder):
        yield Fault(kind, "a ladder chooses all the stages itself")
    if previous and (previous.generations is None or previous.main is Main.SELECT):
        yield Fault(kind, "is never reached: the stage before it ends the run")
    if previous and not previous.problem and not stage.cases:
        yield Fault(kind, "is out of order: simplified problems, then one partition, then subsets")
    if stage.problem:
        yield from _in_simplified(stage.problem, previous.problem if previous else None, goal)


def _in_simplified(name: str, previous: str | None, goal: Problem) -> Iterator[Fault]:
    simpler, harder = find_problem(name), goal.definition
    assert isinstance(harder, BooleanProblem)
    if not (isinstance(simpler, BooleanProblem) and simpler.family == harder.family):
        yield Fault("problem", f"must be of the goal's family, which is {harder.family}")
    if len(simpler.inputs) >= len(harder.inputs):
        yield Fault("problem", f"must have fewer inputs than {goal.name}")
    if previous and len(simpler.inputs) <= len(find_problem(previous).inputs):
        yield Fault("problem", f"must have more inputs than {previous}, which comes before it")
    if len(simpler.inputs) > limits.ARGUMENTS:
        yield Fault("problem", f"a frozen function takes at most {limits.ARGUMENTS} inputs")


def _in_selection(experiment: Experiment) -> Iterator[Fault]:
    selection, definition = experiment.selection, experiment.problem.definition
    holds_tournaments = (
        selection is Selection.TOURNAMENT or experiment.search is Search.STEADY_STATE
    )
    if not holds_tournaments and experiment.first_changed("tournament"):
        yield Fault("tournament", f"{selection} selection holds no tournaments")
    if selection in LEXICASES and isinstance(definition, AntProblem):
        yield Fault("selection", f"{selection} needs several cases; the ant has one walk")
    if selection is Selection.EPSILON_LEXICASE and isinstance(definition, BooleanProblem):
        yield Fault("selection", "Boolean cases are right or wrong, so use lexicase")
    if selection in LEXICASES and experiment.parsimony:
        yield Fault("parsimony", f"{selection} looks only at the errors on single cases")


def _in_search(experiment: Experiment) -> Iterator[Fault]:
    chances = experiment.breeding_chances
    if (total := round(sum(chances.values()), 9)) > 1:
        key = next(key for key in reversed(chances) if chances[key])
        yield Fault(key, f"crossover and the mutations add up to {total:g}; lower crossover")
    if experiment.elitism >= experiment.population:
        yield Fault("elitism", "must be less than the population")
    if experiment.search is Search.STEADY_STATE:
        if experiment.elitism:
            yield Fault("elitism", "steady state has no new generation to copy an elite into")
        if any(stage.pick is Pick.REDRAWN for stage in experiment.stages):
            yield Fault("search", "redrawn cases need a whole generation scored at once")
    if experiment.search is Search.RANDOM:
        if changed := experiment.first_changed(*BREEDING):
            yield Fault(changed, "random search neither selects nor breeds")
        if any(stage.cases for stage in experiment.stages):
            yield Fault("search", "random search carries nothing over from a subset of cases")
