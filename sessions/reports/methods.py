"""Writes a paper's methods section from the settings and statistics that were really used."""

from collections.abc import Collection, Iterator, Sequence
from importlib.metadata import version

from gpengine import Experiment
from gpengine.schema.presentation import presentation_of
from gpengine.settings.components import unused_keys
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from gpengine.stats.racing import GROWTH_PERCENT
from sessions.analysis.comparison import ExperimentComparison
from sessions.analysis.scope import AnalysisScope
from sessions.experiments.descriptions import setting_text
from sessions.experiments.differences import are_numbers, varying_values
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document
from sessions.formats.numbers import count, level, listed
from sessions.studies.sweep import key_name, value_label
from sessions.wording.sentences import FALLBACK_MEASURE_NAMES, MEASURE_NAMES, METHOD_NAMES
from sessions.wording.tables import describe_test_set, remarks_on

COSTS = {
    Cost.INDIVIDUALS: "the individuals processed, over all stages",
    Cost.ADJUSTED: "the individuals scored, each weighted by its share of the goal's cases",
    Cost.GOAL_ONLY: "the individuals processed on the goal, with early stages not charged",
}
MAX_SPELT_OUT = 3
PRESENTATIONS = {
    key: presentation
    for key, field in Experiment.model_fields.items()
    if (presentation := presentation_of(field)).clause
}


def methods_document(scope: AnalysisScope) -> Document:
    comparisons = scope.comparisons(scope.names, may_be_none=True)
    # A baseline is described even if it was not asked for.
    sides = (
        side for comparison in comparisons for side in (comparison.baseline, comparison.candidate)
    )
    experiments = list({stored.name: stored for stored in (*sides, *scope.experiments)}.values())
    run_here = [stored for stored in experiments if not stored.is_imported]
    imports = (
        f"The results of {_name_with_runs(stored.name, [stored])}, with a population of "
        f"{stored.settings.population:,}, were imported from another system."
        for stored in experiments
        if stored.is_imported
    )
    return Document.of_words(
        "methods",
        " ".join([*(_describe_setups(run_here) if run_here else ()), *imports]),
        " ".join(
            [
                *_describe_measures(scope),
                *_describe_verdicts(comparisons),
                *_describe_studies(scope),
            ]
        ),
    )


def _describe_setups(experiments: Sequence[StoredExperiment]) -> Iterator[str]:
    """The first experiment or sweep in full, and each other by how it differs from that."""
    groups: dict[str, list[StoredExperiment]] = {}
    for stored in experiments:
        groups.setdefault(stored.settings.sweep or stored.name, []).append(stored)
    (name, members), *others = groups.items()
    stated = _clauses([member.settings for member in members])
    for method in dict.fromkeys(
        it.settings.chosen_representation.methods_text for it in experiments
    ):
        yield method.format(f"gptui {version('gptui')}")
    yield f"In {_name_with_runs(name, members)}, {listed(list(stated.values()))}."
    if others:
        yield "The others differed from it only as follows."
    for name, members in others:
        clauses = _clauses([member.settings for member in members], also=stated)
        changes = [clause for key, clause in clauses.items() if clause != stated.get(key)]
        yield f"In {_name_with_runs(name, members)}, {listed(changes) or 'nothing differed'}."
    if any(stored.settings.keeps_front for stored in experiments):
        yield "NSGA-II minimised error and size, and a run's result was its least error."
    yield from _describe_tables([stored.settings for stored in experiments])
    if unfinished := sum(not stored.finished for stored in experiments):
        yield f"The planned runs of {count(unfinished, 'experiment')} were not all done."


def _describe_tables(setups: Sequence[Experiment]) -> Iterator[str]:
    """How users' tables were split and prepared, and what was measured on them."""
    problems = {setup.problem for setup in setups if setup.problem.definition.has_rows}
    if not problems:
        return
    if split := [problem for problem in problems if problem.test_share]:
        seeds = {problem.split_seed for problem in split}
        yield "Each run drew its test rows at random."
        if len(seeds) == 1 and all(seeds):
            yield "Run i of every experiment had the same split."
    for problem in sorted(problems, key=str):
        assert problem.data
        steps = [remark.sentence for remark in remarks_on(problem.data) if remark.changes_data]
        if "test_rows" in problem.data.facts:
            steps.insert(0, describe_test_set(problem))
        if steps:
            yield f"For {problem.name}: {' '.join(steps)}"
    yield (
        "R² and RMSE are medians over runs, beside those of ordinary least squares on the same "
        "rows. Size counts every operator, variable and constant, but not the standardisation."
    )


def _clauses(setups: Sequence[Experiment], also: Collection[str] = ()) -> dict[str, str]:
    """By key, a clause for each setting that is worth stating for any of these set-ups."""
    stated = {key for setup in setups for key in _stated_keys(setup, also)}
    return {
        key: presentation.clause.format(_describe_values(setups, key))
        for key, presentation in PRESENTATIONS.items()
        if key in stated
    }


def _stated_keys(setup: Experiment, also: Collection[str]) -> Iterator[str]:
    """Koza's defaults are stated, but not the absence of each option."""
    unused = unused_keys(setup)
    for key, presentation in PRESENTATIONS.items():
        is_usual = presentation.is_stated and presentation.is_stated(setup)
        if key not in unused and (is_usual or key in also or not setup.has_default(key)):
            yield key


def _describe_values(setups: Sequence[Experiment], key: str) -> str:
    texts = list(dict.fromkeys(setting_text(setup, key) for setup in setups))
    swept = {
        key_name(dotted): listed(list(map(value_label, dict.fromkeys(values))))
        for dotted, values in varying_values(setups).items()
        if dotted.startswith(f"{key}.") and are_numbers(values)
    }
    if key == "stages" and swept and len(texts) > MAX_SPELT_OUT:
        ranges = listed([f"{name} over {values}" for name, values in swept.items()])
        return f"{len(texts)} variations on {texts[0]} (sweeping {ranges})"
    return " or ".join(f"{{{text}}}" if key == "functions" else text for text in texts)


def _name_with_runs(name: str, members: Sequence[StoredExperiment]) -> str:
    *fewer, most = sorted({len(member.runs) for member in members})
    runs = " or ".join([*(f"{number:,}" for number in fewer), count(most, "independent run")])
    if len(members) == 1:
        return f'"{members[0].name}" ({runs})'
    return f'the sweep "{name}" ({len(members)} experiments of {runs} each)'


def _describe_measures(scope: AnalysisScope) -> Iterator[str]:
    analysis = scope.analysis
    yield f"A run's cost is {COSTS[analysis.cost]}."
    yield (
        f"Koza's minimum computational effort was computed for z = {analysis.z:g}, with the "
        f"runs needed {'' if analysis.round_up else 'not '}rounded up. Success effort is the cost "
        "of all runs divided by the successes."
    )
    yield (
        f"All intervals are {level(analysis.confidence)}: Wilson's for success proportions, "
        f"gptui's t and F limits for success effort, and its {METHOD_NAMES[analysis.method]} "
        "method for computational effort."
    )


def _describe_studies(scope: AnalysisScope) -> Iterator[str]:
    """How sweeps were tuned, and how methods were ranked over problems."""
    sweeps = {stored.settings.sweep for stored in scope.experiments}
    for sweep, state in scope.session.experiments.tunings.items():
        if sweep in sweeps:
            yield (
                f'The {len(state.entries):,} configurations of "{sweep}" were raced. Those the '
                f"leader beat at a sequential boundary were dropped, and the rest got "
                f"{GROWTH_PERCENT}% more runs, up to {state.options.cap:,}. The winner was "
                "then run again on fresh seeds."
            )
    members = filter(None, (stored.settings.sweep_member for stored in scope.experiments))
    if len({member.method for member in members if member.problem_keys}) > 1:
        yield (
            "Methods were ranked on each problem, by median error where no run was solved. Their "
            "ranks were compared by Friedman's test, and then each pair by Wilcoxon's signed-rank "
            "test with Holm's correction."
        )


def _describe_verdicts(comparisons: Sequence[ExperimentComparison]) -> Iterator[str]:
    if not comparisons:
        return
    wanted, analysis = comparisons[0].wanted_measure, comparisons[0].analysis
    yield f"Each candidate was judged against its baseline on the {MEASURE_NAMES[wanted]}."
    for measure, name in FALLBACK_MEASURE_NAMES.items():
        decided = sum(comparison.verdict.measure is measure for comparison in comparisons)
        if measure is not wanted and decided:
            yield f"Where that could not be used ({count(decided, 'comparison')}), {name} decided."
    if wanted is Measure.EFFORT and analysis.method is not analysis.method_for_pairs:
        yield f"Comparisons used the {METHOD_NAMES[analysis.method_for_pairs]} limits for effort."
    if any(comparison.verdict.costs for comparison in comparisons):
        yield "Success proportions and final errors were compared at the lesser of the two budgets."
    if any(comparison.verdict.paired_splits for comparison in comparisons):
        yield "Errors on shared splits were compared in pairs, by the exact sign test."
    if any(comparison.verdict.overspend for comparison in comparisons):
        yield "Where costs could not be made equal, a side that spent over 5% more could not win."
    if not wanted.is_error:
        yield "A ratio's limits combine the opposing arms of the two intervals on the log scale."
    families = sorted({comparison.family_size for comparison in comparisons})
    if families != [1]:
        sizes = " or ".join(map(str, families))
        yield f"Verdicts have a Bonferroni correction for families of {sizes} comparisons."
    sequential = sum(comparison.provisional or comparison.extended for comparison in comparisons)
    if sequential:
        yield (
            f"In {count(sequential, 'comparison')} the number of runs was not fixed in advance, "
            "so a sequential boundary was used."
        )
    if sequential < len(comparisons):
        yield "A look at the planned end had half of the error rate, and interim looks the rest."
    if analysis.margin:
        yield f"A pair was called equivalent if its ratio was surely within {analysis.margin:g}x."
