"""A methods section, from the settings and the statistics that were really used."""

from collections.abc import Collection, Iterator, Sequence
from importlib.metadata import version

from gpengine import Experiment
from gpengine.methods import BREEDING_CHANCES, Search, Selection
from gpengine.problems.ant import STEPS
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from sessions.analysis.comparison import ExperimentComparison
from sessions.analysis.differences import are_numbers, varying_values
from sessions.analysis.pooling import sweep_of
from sessions.exports.document import Document
from sessions.plots.subject import Subject
from sessions.stored import StoredExperiment
from sessions.sweep import key_name, value_label
from sessions.wording.figures import count, level, listed
from sessions.wording.sentences import MEASURE_NAMES, METHOD_NAMES, STAND_INS, setting_text

COSTS = {
    Cost.INDIVIDUALS: "the individuals processed, over all stages",
    Cost.ADJUSTED: "the individuals scored, each weighted by its share of the goal's cases",
    Cost.GOAL_ONLY: "the individuals processed on the goal, with early stages not charged",
}
MOST_SPELT_OUT = 3
CLAUSES = {
    "problem": "the problem was {}",
    "functions": "the functions were {}",
    "constants": "random constants were {}",
    "adfs": "the ADFs' numbers of arguments were {}",
    "nested_adfs": "nesting of ADFs was {}",
    "stages": "the early stages were {}",
    "population": "the population was {}",
    "generations": "the last generation was {}",
    "give_up_after": "the generations allowed with no gain were {}",
    "search": "the search was {}",
    "selection": "the selection method was {}",
    "tournament": "the tournament size was {}",
    "elitism": "the number of elites was {}",
    **{key: f"the chance of {key.replace('_', ' ')} was {{}}" for key in BREEDING_CHANCES},
    "max_depth": "the depth limit was {} (in nodes)",
    "max_size": "the size limit of a tree was {} nodes",
    "parsimony": "the penalty for each node was {}",
    "variation": "the added operator was {}",
    "variation_chance": "the chance of that operator was {}",
    "fitness": "the added fitness function was {}",
    "staging": "the added staging rule was {}",
    "plugins": "the plug-ins were {}",
}


def methods_document(subject: Subject) -> Document:
    comparisons = subject.comparisons(subject.names, may_be_none=True)
    # A baseline is described even if it was not asked for.
    sides = (side for each in comparisons for side in (each.baseline, each.candidate))
    experiments = list({each.name: each for each in (*sides, *subject.experiments)}.values())
    own = [each for each in experiments if not each.is_imported]
    imports = (
        f"The results of {_named(it.name, [it])}, with a population of "
        f"{it.settings.population:,}, were imported from another system."
        for it in experiments
        if it.is_imported
    )
    return Document.of_words(
        "methods",
        " ".join([*(_set_ups(own) if own else ()), *imports]),
        " ".join([*_measures(subject), *_verdicts(comparisons)]),
    )


def _set_ups(experiments: Sequence[StoredExperiment]) -> Iterator[str]:
    """The first experiment or sweep in full, and each other by how it differs from that."""
    groups: dict[str, list[StoredExperiment]] = {}
    for stored in experiments:
        groups.setdefault(sweep_of(stored.name) or stored.name, []).append(stored)
    (name, members), *others = groups.items()
    stated = _clauses([each.settings for each in members])
    yield (
        f"We ran tree-based genetic programming with gptui {version('gptui')}. Initial trees were "
        "grown or full, by a fair coin, to depths from 2 to 6 within the depth limit. In "
        f"{_named(name, members)}, {listed(list(stated.values()))}."
    )
    if others:
        yield "The others differed from it only as follows."
    for name, members in others:
        own = _clauses([each.settings for each in members], also=stated)
        changes = [clause for key, clause in own.items() if clause != stated.get(key)]
        yield f"In {_named(name, members)}, {listed(changes) or 'nothing differed'}."
    if unfinished := sum(not each.finished for each in experiments):
        yield f"The planned runs of {count(unfinished, 'experiment')} were not all done."


def _clauses(setups: Sequence[Experiment], also: Collection[str] = ()) -> dict[str, str]:
    return {
        key: clause.format(_values(setups, key))
        for key, clause in CLAUSES.items()
        if any(_is_stated(each, key, also) for each in setups)
    }


def _is_stated(setup: Experiment, key: str, also: Collection[str]) -> bool:
    """Koza's defaults are stated, but not the absence of each option."""
    breeds = setup.search is not Search.RANDOM
    match key:
        case "problem" | "functions" | "population" | "generations" | "search" | "max_depth":
            return True
        case "selection" | "crossover":
            return breeds
        case "tournament":
            is_steady = setup.search is Search.STEADY_STATE
            return is_steady or (breeds and setup.selection is Selection.TOURNAMENT)
        case "variation_chance":
            return bool(setup.variation)
        case "nested_adfs":
            return len(setup.adf_arities) > 1
        case "constants" if setup.constant_set:
            return True
    return key in also or bool(setup.first_changed(key))


def _values(setups: Sequence[Experiment], key: str) -> str:
    texts = list(dict.fromkeys(setting_text(each, key) for each in setups))
    if key == "problem":
        texts = [f"{it} in {STEPS} steps" if it == "santa-fe-ant" else it for it in texts]
    swept = {
        key_name(dotted): listed(list(map(value_label, dict.fromkeys(values))))
        for dotted, values in varying_values(setups).items()
        if dotted.startswith(f"{key}.") and are_numbers(values)
    }
    if key == "stages" and swept and len(texts) > MOST_SPELT_OUT:
        ranges = listed([f"{name} over {values}" for name, values in swept.items()])
        return f"{len(texts)} variations on {texts[0]} (sweeping {ranges})"
    return " or ".join(f"{{{each}}}" if key == "functions" else each for each in texts)


def _named(name: str, members: Sequence[StoredExperiment]) -> str:
    *fewer, most = sorted({len(each.runs) for each in members})
    runs = " or ".join([*(f"{each:,}" for each in fewer), count(most, "independent run")])
    if len(members) == 1:
        return f'"{members[0].name}" ({runs})'
    return f'the sweep "{name}" ({len(members)} experiments of {runs} each)'


def _measures(subject: Subject) -> Iterator[str]:
    analysis = subject.analysis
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


def _verdicts(comparisons: Sequence[ExperimentComparison]) -> Iterator[str]:
    if not comparisons:
        return
    wanted, analysis = comparisons[0].wanted_measure, comparisons[0].analysis
    yield f"Each candidate was judged against its baseline on the {MEASURE_NAMES[wanted]}."
    for measure, name in STAND_INS.items():
        if measure is not wanted and (
            n := sum(it.verdict.measure is measure for it in comparisons)
        ):
            yield f"Where that could not be used ({count(n, 'comparison')}), {name} decided."
    if wanted is Measure.EFFORT and analysis.method is not analysis.method_for_pairs:
        yield f"Comparisons used the {METHOD_NAMES[analysis.method_for_pairs]} limits for effort."
    if any(each.verdict.costs for each in comparisons):
        yield "Success proportions and final errors were compared at the lesser of the two budgets."
    if any(each.verdict.overspend for each in comparisons):
        yield "Where costs could not be made equal, a side that spent over 5% more could not win."
    if not wanted.is_error:
        yield "A ratio's limits combine the opposing arms of the two intervals on the log scale."
    if (families := sorted({each.family_size for each in comparisons})) != [1]:
        sizes = " or ".join(map(str, families))
        yield f"Verdicts have a Bonferroni correction for families of {sizes} comparisons."
    if watched := sum(each.provisional or each.extended for each in comparisons):
        yield (
            f"In {count(watched, 'comparison')} the number of runs was not fixed in advance, "
            "so a sequential boundary was used."
        )
    if watched < len(comparisons):
        yield "A look at the planned end had half of the error rate, and interim looks the rest."
    if analysis.margin:
        yield f"A pair was called equivalent if its ratio was surely within {analysis.margin:g}x."
