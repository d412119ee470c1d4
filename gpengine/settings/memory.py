"""Estimates a run's memory from what its components need, and checks that the machine has it."""

from gpengine.machine.free_memory import free_memory
from gpengine.plugins.declaration import Kind
from gpengine.problems.evaluation.buffer_sizes import DEFAULT_SIZES, BufferSizes
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluators import evaluator_for
from gpengine.schema.settings import SettingError
from gpengine.settings.components import SELECTIONS
from gpengine.settings.experiment import Experiment
from gpengine.stages.stage import Pick

BASE_BYTES = 2**25
DATA_COPIES = 2  # One to put a run's rows in order, and one to evaluate on.


def evaluator_setup(
    experiment: Experiment, nodes: int, sizes: BufferSizes = DEFAULT_SIZES
) -> EvaluatorSetup:
    """An evaluator's setup without the plug-in functions, which need not be loaded to size it."""
    max_depth, max_size = experiment.chosen_representation.program_limits()
    problem, language = experiment.problem.instance, experiment.language
    return EvaluatorSetup(
        problem,
        language,
        experiment.population,
        max_depth,
        max_size,
        nodes,
        sizes,
        experiment.fitting,
    )


def cases_kept(experiment: Experiment) -> int:
    """The number of per-case errors kept for each individual, for lexicase or a plug-in."""
    readers = filter(None, map(experiment.plugin_of, (Kind.SELECTION, Kind.FITNESS)))
    is_asked = any(plugin.declaration.facts["case_errors"] for plugin in readers)
    selection = SELECTIONS.get(experiment.selection)
    if not (is_asked or (selection and selection.reads_case_errors)):
        return 0
    if fitting := experiment.fitting:
        return min(fitting.sample_rows, experiment.problem.cases)
    stages, phases = experiment.stages, experiment.language.phases
    counts = [phase.problem.cases for phase in phases[:-1]]
    counts += [stage.cases or 0 for stage in stages]
    ends_on_subset = stages and stages[-1].pick is Pick.REDRAWN and stages[-1].generations is None
    uses_all_cases = not ends_on_subset or any(stage.pick is Pick.AUTOMATIC for stage in stages)
    return max([*counts, experiment.problem.cases if uses_all_cases else 0])


def workers_that_fit(experiment: Experiment, nodes: int | None = None) -> int:
    """How many workers can run the experiment at once. Refuse it if not even one can.

    By default each has the nodes that the representation expects to need.
    """
    representation, language = experiment.chosen_representation, experiment.language
    nodes = nodes or representation.peak_nodes(experiment.setup, language)
    evaluator = evaluator_for(experiment.problem.definition.kind, experiment.fitting)
    node_bytes = representation.node_bytes(language)
    node_bytes += 8 * evaluator.words_per_node(evaluator_setup(experiment, nodes))
    needed = BASE_BYTES + nodes * node_bytes + 8 * experiment.population * cases_kept(experiment)
    if data := experiment.problem.data:
        needed += DATA_COPIES * len(data.body)
    available = free_memory()
    if needed > available:
        raise SettingError(
            "population", f"needs {needed / 1e9:.1f} GB of memory; {available / 1e9:.1f} GB is free"
        )
    return available // needed
