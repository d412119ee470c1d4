"""What must be true of every node and tree, after any number of generations."""

from hypothesis import given, settings

from gpengine.representations.tree.representation import adf_arities
from gpengine.run.batch import Batch
from tests.gpengine.interpreter import boolean_cases, case_errors, depth, size
from tests.gpengine.strategies import buffer_sizes, experiments, seeds
from tests.gpengine.textbook_operators import points
from tests.helpers import small


def final_state(experiment, seed, **options):
    batch = Batch(experiment, seed, range(1, 2), **options)
    batch.run()
    return batch.state


def trees_by_node(graph, language):
    trees = []
    for number, node in enumerate(graph.nodes[: graph.used[0]]):
        primitive = language.primitives[node["code"]]
        children = graph.children[number, : primitive.arity]
        assert node["arity"] == primitive.arity
        assert (children < number).all()
        trees.append((primitive.name, *(trees[child] for child in children)))
    return trees


def final_programs(state, language):
    trees = trees_by_node(state.genomes.arena.graph, language)
    return [
        {each.name: trees[root] for each, root in zip(language.branches, roots, strict=True)}
        for roots in state.population.genomes
    ]


@settings(max_examples=40)
@given(experiments(), seeds, buffer_sizes)
def test_each_node_knows_its_own_subtree(experiment, seed, sizes):
    graph = final_state(experiment, seed, sizes=sizes).genomes.arena.graph
    for node, tree in zip(graph.nodes, trees_by_node(graph, experiment.language), strict=False):
        subtrees = [subtree for _, subtree in points(tree)]
        calls = [int(name[-1]) + 1 for name, *_ in subtrees if name[:-1].endswith("adf")]
        assert node["height"] == depth(tree)
        assert node["leaves"] == sum(len(subtree) == 1 for subtree in subtrees)
        assert node["internals"] + node["leaves"] == size(tree)
        assert node["adfs_needed"] == max(calls, default=0)


@settings(max_examples=40)
@given(experiments(population=40, generations=20), seeds, buffer_sizes)
def test_trees_keep_to_their_limits_and_to_what_their_branch_may_use(experiment, seed, sizes):
    experiment = experiment.model_copy(update={"stages": ()})
    problem, arities = experiment.problem.definition, adf_arities(experiment)
    gates = set(experiment.functions or (function.name for function in problem.functions))
    in_outputs = gates | {*problem.inputs} | {f"adf{i}" for i in range(len(arities))}
    allowed = dict.fromkeys(problem.outputs, in_outputs)
    for index, arity in enumerate(arities):
        earlier = {f"adf{i}" for i in range(index) if experiment.nested_adfs}
        allowed[f"adf{index}"] = gates | earlier | {f"arg{i}" for i in range(arity)}
    for program in final_programs(final_state(experiment, seed, sizes=sizes), experiment.language):
        for branch, tree in program.items():
            assert depth(tree) <= experiment.max_depth
            assert size(tree) <= experiment.max_size
            assert {subtree[0] for _, subtree in points(tree)} <= allowed[branch]


def test_every_individual_has_the_interpreters_fitness_after_a_hand_over():
    stage = {"cases": 8, "generations": 15}
    experiment = small(problem="even-5-parity", adfs=[2, 4], stages=[stage], generations=30)
    state, cases = final_state(experiment, 3), boolean_cases(experiment.problem)
    programs = final_programs(state, experiment.language)
    assert state.population.fitness.tolist() == [sum(case_errors(each, cases)) for each in programs]


def test_generation_0_has_no_duplicates():
    experiment = small(problem="even-4-parity", generations=0, population=500)
    programs = final_programs(final_state(experiment, 1), experiment.language)
    # The first place is used at the end, to test the best program.
    assert len({program["main"] for program in programs[1:]}) == 499
