"""Tunes a sweep: races its members, drops those that are beaten, and confirms the winner."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gpengine.errors import InputError
from gpengine.stats.measures import Measure
from gpengine.stats.racing import FIRST_LOOK, Look, look_at, next_race_look
from sessions.analysis.confirmation import add_fresh_pair
from sessions.analysis.pooling import sweep_members
from sessions.experiments.additions import check_engine
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.experiments.tuning import Ending, Entry, Judgement, Tuning, TuningState
from sessions.formats.document import finite
from sessions.session import Session

DEFAULT_TUNING = Tuning()
MIN_CONFIRMATION_RUNS = 100


def tune(session: Session, sweep: str, options: Tuning = DEFAULT_TUNING) -> None:
    """Have the runner race a sweep's members, or go on with their race. Pause any runner first.

    The race decides each member's runs, so those that were planned and are not done are given up.
    """
    members = [it for it in sweep_members(session.experiments, sweep) if not it.cancelled]
    for member in members:
        check_engine(member)
        if options.measure is Measure.TEST_ERROR and not member.has_test_set:
            raise InputError(f'"{member.name}" has no test set')
    entries = _entries_of(sweep, members)
    state = session.experiments.tunings.get(sweep)
    if state is None or not _is_same_race(state, entries, options):
        runs = max(min(FIRST_LOOK, options.cap), min(len(member.runs) for member in members))
        state = TuningState(options=options, entries=entries, runs=runs)
    elif state.ending is Ending.CAP and options.cap > state.runs:
        runs = next_race_look(state.runs, options.cap)
        state = TuningState(options=options, entries=state.entries, runs=runs)
    elif not state.ending:
        state = state.model_copy(update={"options": options})
    session.edit(_give_up_planned_runs, session, state)
    session.save_tuning(sweep, state)


def survivors(session: Session, sweep: str) -> list[str]:
    """The names of the members that tuning has not dropped, from the leader down."""
    entrants = entrants_of(session.experiments, tuning_of(session.experiments, sweep))
    return [it.name for entry, members in entrants if not entry.is_dropped for it in members]


def tuning_of(experiments: Experiments, sweep: str) -> TuningState:
    if sweep not in experiments.tunings:
        raise InputError(f'"{sweep}" has not been tuned')
    return experiments.tunings[sweep]


def entrants_of(
    experiments: Experiments, state: TuningState
) -> list[tuple[Entry, list[StoredExperiment]]]:
    """Each entry with its experiments. Deleting or cancelling one withdraws the entry."""
    by_key = {stored.key: stored for stored in experiments.values() if not stored.cancelled}
    present = (entry for entry in state.entries if by_key.keys() >= set(entry.keys))
    return [(entry, [by_key[key] for key in entry.keys]) for entry in present]


@dataclass(frozen=True)
class Tuner:
    """The `Allocation` that races one sweep."""

    sweep: str

    def review(self, session: Session) -> Mapping[str, int]:
        while not (state := session.experiments.tunings[self.sweep]).ending:
            racing = [it for it in entrants_of(session.experiments, state) if not it[0].is_dropped]
            members = [member for _, experiments in racing for member in experiments]
            if any(len(member.runs) < state.runs for member in members):
                return {member.name: state.runs for member in members}
            state = _after_a_look(state, racing)
            if state.ending:
                state = state.model_copy(update={"confirmation": _confirm(session, state)})
            session.save_tuning(self.sweep, state)
        return {}


def _entries_of(sweep: str, members: list[StoredExperiment]) -> tuple[Entry, ...]:
    """Members that differ only in their problem are one entry."""
    groups: dict[str, list[StoredExperiment]] = {}
    for member in sorted(members, key=lambda member: (member.goal, member.key)):
        place = member.settings.sweep_member
        groups.setdefault(place.method if place else member.name, []).append(member)
    if len(groups) < 2:
        raise InputError(f'"{sweep}" needs two members that differ in more than their problem')
    if len({tuple(member.goal for member in group) for group in groups.values()}) > 1:
        raise InputError(f'the members of "{sweep}" are not all on the same problems')
    return tuple(Entry(name=name, keys=[it.key for it in group]) for name, group in groups.items())


def _is_same_race(state: TuningState, entries: tuple[Entry, ...], options: Tuning) -> bool:
    """Whether only the cap has changed."""
    are_same = {entry.keys for entry in state.entries} >= {entry.keys for entry in entries}
    return are_same and state.options.model_copy(update={"cap": options.cap}) == options


def _give_up_planned_runs(
    experiments: Experiments, session: Session, state: TuningState
) -> list[StoredExperiment]:
    changes = []
    for entry, members in entrants_of(experiments, state):
        for member in members:
            last_saved = int(session.saved_runs(member)["run"].max(initial=1))
            runs = max(last_saved, 0 if entry.is_dropped else state.runs)
            settings = member.settings.model_copy(update={"runs": runs})
            changes.append(replace(member, settings=settings, extended=True))
    return changes


def _after_a_look(
    state: TuningState, racing: list[tuple[Entry, list[StoredExperiment]]]
) -> TuningState:
    if len(racing) < 2:
        return state.model_copy(update={"ending": Ending.ONE_LEFT})
    options, first_runs = state.options, slice(state.runs)
    outcomes = [
        [member.outcomes(options.analysis.cost).select(first_runs) for member in members]
        for _, members in racing
    ]
    look = look_at(outcomes, len(state.entries), options.measure, options.analysis)
    judged = [_judged(racing, index, look, state.runs) for index in look.order]
    judged.sort(key=lambda entry: entry.is_dropped)
    names = {entry.name for entry in judged}
    entries = (*judged, *(entry for entry in state.entries if entry.name not in names))
    if look.is_settled:
        ending = Ending.WITHIN_MARGIN if len(look.survivors) > 1 else Ending.ONE_LEFT
    elif state.runs >= options.cap:
        ending = Ending.CAP
    else:
        runs = next_race_look(state.runs, options.cap)
        return state.model_copy(update={"entries": entries, "runs": runs})
    return state.model_copy(update={"entries": entries, "ending": ending})


def _judged(
    racing: list[tuple[Entry, list[StoredExperiment]]], index: int, look: Look, runs: int
) -> Entry:
    judgement = None
    if verdict := look.verdicts.get(index):
        judgement = Judgement(
            leader=racing[look.order[0]][0].name,
            runs=runs,
            finding=verdict.finding,
            measure=verdict.measure,
            estimate=finite(verdict.guarded.estimate),
            low=verdict.guarded.low,
            high=finite(verdict.guarded.high),
        )
    return racing[index][0].model_copy(update={"judgement": judgement})


def _confirm(session: Session, state: TuningState) -> tuple[tuple[int, int], ...]:
    """Put the winner against its baseline or the runner-up, on fresh seeds on each problem."""
    experiments = session.experiments
    if len(entrants := entrants_of(experiments, state)) < 2:
        return ()
    (_, winners), (_, runners_up) = entrants[:2]
    rivals = [experiments.get(winner.settings.baseline or "") for winner in winners]
    baselines = [rival for rival in rivals if rival and not rival.is_imported]
    if len({rival.key for rival in baselines}) < len(winners):
        baselines = runners_up
    runs, keys = max(state.runs, min(MIN_CONFIRMATION_RUNS, state.options.cap)), []
    for pair in zip(baselines, winners, strict=True):
        rival, winner = (session.experiments[it].key for it in add_fresh_pair(session, *pair, runs))
        keys.append((rival, winner))
    return tuple(keys)
