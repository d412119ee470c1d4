from hypothesis import assume
from hypothesis import strategies as st

from gpengine import Experiment, Problem
from gpengine.problems.dataset import Dataset
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.schema.settings import SettingError

# Each with the simpler problems that can lead up to it.
BOOLEAN = {
    "even-2-parity": [],
    "even-3-parity": ["even-2-parity"],
    "odd-4-parity": ["odd-2-parity", "even-3-parity"],
    "even-7-parity": ["even-2-parity", "even-6-parity"],
    "even-8-parity": ["even-7-parity"],
    "majority-3": ["majority-2"],
    "majority-4": ["majority-3"],
    "multiplexer-3": [],
    "multiplexer-6": ["multiplexer-3"],
    "half-adder-1": [],
    "full-adder-2": ["half-adder-1", "full-adder-1"],
    "multiplier-2": ["multiplier-1"],
}
REGRESSION = ["quartic", "nguyen-8", "nguyen-10", "keijzer-6"]
ANT = ["santa-fe-ant"]
TABLE = ["table"]

seeds = st.integers(0, 2**63 - 1)
buffer_sizes = st.builds(
    BufferSizes,
    nodes_per_individual=st.sampled_from([1, 8, 128]),
    value_bytes=st.sampled_from([1, 2**26]),
    least_value_words=st.just(1),
    history_rows=st.sampled_from([1, 2**14]),
    program_codes=st.sampled_from([1, 2**16]),
    sample_bytes=st.sampled_from([1, 2**23]),
)


def subsets(cases, allocations):
    def of_size(count):
        return st.one_of(
            st.fixed_dictionaries(
                {"generations": allocations},
                optional={
                    "skip": st.integers(0, cases - count),
                    "saturation": st.sampled_from([0.1, 0.5, 1]),
                },
            ),
            st.fixed_dictionaries({"generations": allocations, "pick": st.just("random")}),
            st.fixed_dictionaries(
                {"pick": st.sampled_from(["redrawn", "automatic"])},
                optional={"generations": allocations},
            ),
        ).map(lambda stage: stage | {"cases": count})

    return (st.integers(1, min(cases, 4)) | st.integers(1, cases)).flatmap(of_size)


@st.composite
def tables(draw):
    """A target that a small tree fits, with noise that puts its R² on either side of the bar."""
    scale = draw(st.sampled_from([1, 1, 1e-5, 1e-200, 1e200, 1e-315]))
    slope = draw(st.sampled_from([1, 2, 2, 0]))
    level = draw(st.sampled_from([0, 0, 30]))
    noise = draw(st.sampled_from([0, 0.02, 0.03, 0.04, 0.06]))
    random = draw(st.randoms(use_true_random=True))
    xs = [random.gauss(level, 1) for _ in range(draw(st.integers(4, 30)))]
    rows = [(x * scale, slope * random.gauss(x, noise) * scale) for x in xs]
    rule = draw(st.sampled_from([{}, {}, {}, {"solved": "hits"}, {"threshold": 0.03 * scale}]))
    split = {"test_share": draw(st.sampled_from([0, 0.4]))}
    return Dataset.points(["x"], "y", rows).as_problem("table") | rule | split


@st.composite
def stage_lists(draw, problem, generations):
    allocations, stages = st.integers(0, generations // 3), []
    if problem.name in BOOLEAN:
        if draw(st.integers(0, 7)) == 7:
            return [{"ladder": True, "generations": draw(st.none() | allocations)}]
        simpler = [name for name in BOOLEAN[problem.name] if draw(st.booleans())]
        stages += [{"problem": name, "generations": draw(allocations)} for name in simpler]
        if main := draw(st.sampled_from([None, None, "select", "evolved"])):
            stages.append({"parts": draw(st.integers(2, 3)), "main": main, "generations": 1})
    if problem.name in ANT or (stages and stages[-1].get("main") == "select"):
        return stages
    return stages + draw(st.lists(subsets(problem.cases, allocations), max_size=2))


@st.composite
def breeding_settings(draw, selections, population):
    selection = draw(st.sampled_from(selections))
    search = draw(st.sampled_from(["generational", "steady-state"]))
    settings = {"selection": selection, "search": search}
    if selection == "tournament":
        settings["tournament"] = draw(st.integers(1, 7))
    if "lexicase" not in selection:
        settings["parsimony"] = draw(st.sampled_from([0, 1e-7, 0.5]))
    if search == "generational":
        settings["elitism"] = draw(st.just(0) | st.integers(0, population - 1))
    chances = [(0.9, 0, 0, 0), (1, 0, 0, 0), (0.2, 0.2, 0.3, 0.2), (0, 0, 1, 0), (0, 0.5, 0, 0.5)]
    keys = ["crossover", "subtree_mutation", "point_mutation", "shrink_mutation"]
    return settings | dict(zip(keys, draw(st.sampled_from(chances)), strict=True))


@st.composite
def experiments(draw, problems=BOOLEAN, selections=("tournament",), population=16, generations=8):
    name = draw(st.sampled_from(list(problems)))
    goal = draw(tables()) if name in TABLE else {"name": name}
    problem = Problem(**goal)
    settings = {"population": draw(st.integers(1, population)), "generations": generations}
    if problem.name in ANT:
        problem = Problem(name=problem.name, steps=draw(st.sampled_from([1, 40, 600])))
    else:
        first_cases = draw(st.none() | st.integers(1, problem.cases))
        problem = Problem(**goal, first_cases=first_cases)
        arities = st.lists(st.integers(1, 3) | st.integers(1, 7), max_size=3)
        settings |= {"adfs": draw(st.booleans() | arities), "nested_adfs": draw(st.booleans())}
    if name in REGRESSION + TABLE:
        settings["constants"] = draw(st.sampled_from([None, True, False, (2, 3)]))
    if "tournament" in selections and not draw(st.integers(0, 9)):
        settings["search"] = "random"
    else:
        settings |= draw(breeding_settings(selections, settings["population"]))
    functions = st.sampled_from([each.name for each in problem.definition.all_functions])
    if name in TABLE:  # Few others lead to a solution in so short a run.
        functions = st.sampled_from(["+", "-", "/"])
    settings |= {
        "name": "drawn",
        "problem": problem,
        "functions": draw(st.none() | st.lists(functions, min_size=1, unique=True)),
        "stages": draw(stage_lists(problem, generations)),
        "give_up_after": draw(st.none() | st.integers(1, 4)),
        "max_depth": draw(st.sampled_from([17, 7, 4, 2])),
        "max_size": draw(st.sampled_from([60, 60, 15, 1])),
    }
    try:
        return Experiment.checked(settings)
    except SettingError:
        assume(False)
