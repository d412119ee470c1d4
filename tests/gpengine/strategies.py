from hypothesis import strategies as st

from gpengine import Experiment, Problem
from gpengine.memory import Room

PROBLEMS = ["even-2-parity", "even-3-parity", "even-4-parity", "majority-3", "majority-4"]
PROBLEMS += ["multiplexer-3", "multiplexer-6", "even-7-parity"]

seeds = st.integers(0, 2**63 - 1)
rooms = st.builds(
    Room,
    nodes_per_individual=st.sampled_from([1, 8, 128]),
    value_bytes=st.sampled_from([1, 2**26]),
    least_value_words=st.just(1),
    program_codes=st.sampled_from([1, 2**16]),
)


@st.composite
def experiments(draw, population=16, generations=6):
    name = draw(st.sampled_from(PROBLEMS))
    first_cases = draw(st.none() | st.integers(1, Problem(name=name).cases))
    problem = Problem(name=name, first_cases=first_cases)
    allocations = draw(st.lists(st.integers(0, generations // 2), max_size=2))
    return Experiment(
        name="drawn",
        problem=problem,
        adfs=draw(st.lists(st.integers(1, 6), max_size=3)),
        nested_adfs=draw(st.booleans()),
        stages=[
            {"cases": draw(st.integers(1, problem.cases)), "generations": allocation}
            for allocation in allocations
        ],
        population=draw(st.integers(1, population)),
        generations=generations,
        tournament=draw(st.integers(1, 7)),
        crossover=draw(st.sampled_from([0.9, 1.0, 0.3, 0.0])),
        max_depth=draw(st.sampled_from([17, 7, 5, 2])),
    )
