"""Exports experiments as a study file that gives the same runs and verdicts again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT, Table

from gpengine import Experiment, InputError
from gpengine.plugins.declaration import Kind
from gpengine.plugins.resolving import VERSION
from gpengine.settings.common import DEFAULT_SEED
from gpengine.settings.provenance import NO_PROVENANCE, Margin, Provenance
from sessions.analysis.family import Families
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.readers.problems.problem_file import ProblemFile

PINNED_SEEDS = """\
# Each exact_seed repeats an experiment's runs. Remove those lines to get fresh runs.
# A provenance keeps the corrections for multiple comparisons and added runs. It needs exact_seed.

"""


def study_text(experiments: Experiments, names: Iterable[str]) -> str:
    """Return the TOML of a study that repeats the named experiments of a session."""
    families = Families(experiments)
    chosen = [experiments[name] for name in names if _can_be_repeated(experiments[name])]
    if not chosen:
        raise InputError(
            "a study cannot repeat imported experiments, or cancelled ones with no runs"
        )
    chosen.sort(key=lambda stored: stored is not families.oldest)  # So that it is the oldest again.
    setups = list(_settings_to_repeat(chosen, experiments, families))
    if all(map(_follows_from_default_seed, setups)):
        tables = [
            _experiment_table(setup.model_copy(update={"exact_seed": None})) for setup in setups
        ]
        return tomlkit.dumps({"seed": DEFAULT_SEED, "experiment": AoT(tables)})
    return PINNED_SEEDS + tomlkit.dumps({"experiment": AoT(list(map(_experiment_table, setups)))})


def _can_be_repeated(stored: StoredExperiment) -> bool:
    return not stored.is_imported and _runs_to_repeat(stored) > 0


def _runs_to_repeat(stored: StoredExperiment) -> int:
    return len(stored.runs) if stored.cancelled else stored.settings.runs


def _settings_to_repeat(
    chosen: Sequence[StoredExperiment], experiments: Experiments, families: Families
) -> Iterator[Experiment]:
    """Yield their settings, each with a provenance: how the session affects its verdicts."""
    names = {stored.name for stored in chosen}
    candidates = Counter(stored.settings.baseline for stored in chosen)
    margins = defaultdict(list)
    for (baseline, candidate), race in experiments.races.items():
        if baseline in names and race.analysis.margin:
            margins[candidate].append(Margin(baseline=baseline, margin=race.analysis.margin))
    seeds: set[int] = set()
    for stored in chosen:
        is_first, runs = stored is chosen[0], _runs_to_repeat(stored)
        provenance = Provenance(
            extended=stored.extended or runs < stored.settings.runs,
            left_out=families.tried - len(chosen) if is_first else 0,
            left_out_candidates=families.candidates[stored.name] - candidates[stored.name],
            left_out_oldest=is_first and stored is not families.oldest,
            shares_seed=stored.seed in seeds,
            margins=tuple(margins[stored.name]),
        )
        seeds.add(stored.seed)
        changes = {"runs": runs, "exact_seed": stored.seed, "provenance": provenance}
        if stored.settings.baseline not in names:
            changes["baseline"] = None
        yield stored.settings.model_copy(update=changes)


def _follows_from_default_seed(setup: Experiment) -> bool:
    usual_seed = setup.model_copy(update={"exact_seed": None}).seed(DEFAULT_SEED)
    return setup.exact_seed == usual_seed and setup.provenance == NO_PROVENANCE


def _experiment_table(setup: Experiment) -> Table:
    table = setup.given_settings(mode="json", exclude={"membership"})
    if setup.sweep_member and setup.sweep_member.problem_keys:  # So that it ranks as it did.
        table["membership"] = setup.sweep_member.model_dump(mode="json")
    table["problem"] = _problem_setting(setup, table["problem"])
    for declaration, _ in setup.plugins:
        table["plugins"][declaration.name][VERSION] = declaration.version
    entry = tomlkit.table()
    entry.update({key: _inline(value) for key, value in table.items()})
    return entry


def _problem_setting(setup: Experiment, table: dict[str, Any]) -> Any:
    """Return the `problem` setting. Data is given by where it came from, and its version."""
    data = setup.problem.data
    if data is None:
        return table["name"] if table.keys() == {"name"} else table
    source = {key: value for key, value in data.origin.items() if key in ProblemFile.model_fields}
    if not source or setup.plugin_of(Kind.PROBLEM):
        source = {"name": table["name"].rpartition("@")[0]}
    rest = {key: value for key, value in table.items() if key not in ("name", "data")}
    return {**source, VERSION: data.version, **rest}


def _inline(value: Any) -> Any:
    """Keep a setting on one line, where tomlkit would start a section for it."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_inline, value))
        return items
    return value


def plugin_source(experiments: Sequence[StoredExperiment]) -> str:
    """Return the source code of the plug-ins that the experiments use.

    Several sources are given in turn, though several together match no recorded version.
    """
    declarations = {
        plugin.declaration.source: plugin.declaration
        for stored in experiments
        for plugin in stored.settings.plugins
    }
    if not declarations:
        raise InputError("no plug-in is used")
    if len(experiments) > 1 and len(declarations) > 1:
        raise InputError("several plug-ins or versions are used; name one experiment")
    if len(declarations) == 1:
        return next(iter(declarations))
    return "".join(
        f"# ---- {declaration.origin['file']}\n{source}"
        for source, declaration in declarations.items()
    )
