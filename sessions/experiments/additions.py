"""Checks that experiments can be added to a session without changing any finished run."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from gpengine import limits
from gpengine.errors import InputError, suggestion
from gpengine.plugins.declaration import Kind
from gpengine.records import ENGINE_VERSION
from gpengine.schema.settings import SettingError
from gpengine.settings.changed_defaults import defaults_of, is_given
from gpengine.settings.experiment import Experiment
from gpengine.settings.inferred_defaults import MULTI_GENE_ONLY
from gpengine.settings.memory import workers_that_fit
from sessions.experiments.race import Race
from sessions.experiments.stored import Experiments, StoredExperiment


class RefusalError(InputError):
    """An experiment cannot join the session, because of one of its settings."""

    def __init__(self, name: str, cause: SettingError) -> None:
        self.fault = cause.fault
        super().__init__(f'experiment "{name}": {cause}')


def check_additions(
    present: Mapping[str, StoredExperiment], additions: Sequence[Experiment], study_seed: int
) -> list[Experiment]:
    """Refuse unless each addition is new, or differs from a present one only in its runs.

    Return them under the names, and with the defaults, that they have in the session.
    """
    additions = [
        _as_stored(present[experiment.name], experiment)
        if experiment.name in present
        else experiment
        for experiment in _on_trees_together(
            present, _follow_renames(present, additions, study_seed)
        )
    ]
    names = present.keys() | {experiment.name for experiment in additions}
    if len(names) > limits.EXPERIMENTS:
        too_many = SettingError("name", f"a session holds {limits.EXPERIMENTS:,} at most")
        raise RefusalError(additions[-1].name, too_many)
    seen: set[str | int] = set()
    for experiment in additions:
        try:
            if experiment.name in seen:
                raise SettingError("name", "is used twice")
            seed = experiment.seed(study_seed)
            if seed in seen and not experiment.provenance.shares_seed:
                raise SettingError("exact_seed", "is used twice, so the runs would be the same")
            seen |= {experiment.name, seed}
            if experiment.name in present and not present[experiment.name].never_started:
                _check_unchanged(present[experiment.name], experiment, study_seed)
            else:
                _check_new(experiment, names)
        except SettingError as error:
            raise RefusalError(experiment.name, error) from None
    return additions


def _as_stored(stored: StoredExperiment, experiment: Experiment) -> Experiment:
    """Return the experiment with the defaults and the provenance that it has in the session."""
    if changes := defaults_of(stored.settings, experiment):
        experiment = experiment.with_settings(changes)
    return experiment.model_copy(update={"provenance": stored.settings.provenance})


def _on_trees_together(
    present: Mapping[str, StoredExperiment], additions: list[Experiment]
) -> list[Experiment]:
    """If one addition on a table has to be on trees, put the new ones there that do not say.

    Otherwise a baseline would differ from its candidate in more than was asked for.
    """
    undeclared = [
        experiment
        for experiment in additions
        if experiment.problem.definition.has_rows and not is_given(experiment, "representation")
    ]
    settled = (present[it.name].settings if it.name in present else it for it in undeclared)
    if all(experiment.representation != "tree" for experiment in settled):
        return additions
    movable = {
        experiment.name
        for experiment in undeclared
        if experiment.name not in present
        and MULTI_GENE_ONLY.isdisjoint(experiment.model_fields_set)
    }
    return [
        experiment.with_settings({"representation": "tree"})
        if experiment.name in movable
        else experiment
        for experiment in additions
    ]


def _follow_renames(
    present: Mapping[str, StoredExperiment], additions: Sequence[Experiment], study_seed: int
) -> list[Experiment]:
    """Give the additions the names that they now have in the session.

    A renamed experiment is known by its seed. A copy with that seed would repeat its runs.
    """
    by_seed = {stored.seed: name for name, stored in present.items()}
    current_names = {
        addition.name: by_seed.get(addition.seed(study_seed), addition.name)
        for addition in additions
    }
    # Merging can bring in a second experiment with one seed.
    current_names |= {
        name: name
        for name, current in current_names.items()
        if name in present and present[name].seed == present[current].seed
    }
    renamed = []
    for addition in additions:
        name = current_names[addition.name]
        baseline = current_names.get(addition.baseline or "", addition.baseline)
        changes: dict[str, object] = {"name": name, "baseline": baseline}
        if name != addition.name:
            changes["exact_seed"] = addition.seed(study_seed)
        renamed.append(addition.model_copy(update=changes))
    return renamed


def deleted_twin(
    present: Experiments, experiment: Experiment, study_seed: int
) -> StoredExperiment | None:
    """Find a deleted experiment that has exactly the runs that this one would get."""
    for stored in present.deleted:
        if stored.seed == experiment.seed(study_seed):
            name_and_seed = experiment.model_dump(include={"name", "exact_seed"})
            twin = replace(stored, settings=stored.settings.model_copy(update=name_and_seed))
            with suppress(SettingError):
                _check_unchanged(twin, _as_stored(twin, experiment), study_seed)
                return twin
    return None


def check_engine(stored: StoredExperiment) -> None:
    """Refuse unless this version of the engine can add runs to the experiment."""
    if stored.is_imported:
        raise InputError(f'"{stored.name}" was imported, so it takes runs only by importing more')
    if stored.engine_version != ENGINE_VERSION:
        raise SettingError(
            "runs",
            f"its runs come from engine {stored.engine_version}, and cannot be mixed with runs "
            f"from this one ({ENGINE_VERSION}); repeat it under a new name",
        )


def require_plugins(experiment: Experiment) -> None:
    """Refuse unless the plug-ins that the experiment needs are loaded."""
    for plugin in experiment.plugins:
        if plugin.declaration.kind is not Kind.PROBLEM:  # Its table is in the session.
            plugin.require_loaded()


def past_races(experiment: Experiment) -> dict[str, Race]:
    """Return, by baseline, the finished races that give an exported experiment its margins."""
    return {
        record.baseline: Race.checked({"analysis": {"margin": record.margin}, "is_over": True})
        for record in experiment.provenance.margins
    }


def _check_new(experiment: Experiment, names: set[str]) -> None:
    for baseline in (experiment.baseline, *past_races(experiment)):
        if baseline and baseline not in names:
            hint = suggestion(baseline, names)
            raise SettingError("baseline", f'there is no experiment "{baseline}"{hint}')
    if experiment.problem.imported:
        raise SettingError("problem", "is that of imported runs, so gptui cannot run it")
    workers_that_fit(experiment)


def _check_unchanged(stored: StoredExperiment, experiment: Experiment, study_seed: int) -> None:
    advice = "use a new name for changed settings"
    sides = stored.settings, experiment
    before, after = (
        side.model_dump(exclude={"runs", "exact_seed", "membership"}) for side in sides
    )
    for key in before:
        if before[key] != after[key]:
            old, new = (_as_written(side, key) for side in sides)
            raise SettingError(key, f"the session has {old}, not {new}; {advice}")
    if experiment.seed(study_seed) != stored.seed:
        raise SettingError("seed", f"the session's runs come from another seed; {advice}")
    if experiment.runs > stored.settings.runs:
        check_engine(stored)


def _as_written(experiment: Experiment, key: str) -> str:
    """Return a setting as JSON, without the parts that have their defaults."""
    values = experiment.model_dump() | experiment.model_dump(exclude_defaults=True)
    return json.dumps(values[key], ensure_ascii=False, default=str)
