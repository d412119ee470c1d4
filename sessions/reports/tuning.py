"""Reports the tuning of a sweep: who is left, why the rest were dropped, and the confirmation."""

from math import inf
from typing import Any

from gpengine.stats import Interval
from sessions.analysis.pooling import Pool
from sessions.analysis.sweep_analysis import PooledComparison
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.experiments.tuning import Ending, Entry, Judgement, TuningState
from sessions.formats.document import Document, Table, analysis_data
from sessions.formats.numbers import ABSENT, count, percentage, ratio, with_limits
from sessions.reports.comparison import verdict_data
from sessions.running.tuning import entrants_of, tuning_of
from sessions.wording.sentences import MEASURE_NAMES
from sessions.wording.verdicts import describe_verdict

TUNING_COLUMNS = ["Member", "Runs", "Solved", "Against the leader", "Status"]


def tuning_document(experiments: Experiments, sweep: str) -> Document:
    state = tuning_of(experiments, sweep)
    entrants, confirmation = entrants_of(experiments, state), confirmation_of(experiments, state)
    records = [_record(entry, members) for entry, members in entrants]
    left = [
        member.name for entry, members in entrants if not entry.is_dropped for member in members
    ]
    data = analysis_data(state.options.analysis) | {
        "survivors": left,
        "leader": entrants[0][0].name if entrants else None,
        "ending": state.ending,
        "cap": state.options.cap,
        "runs": sum(record["runs"] for record in records),
        "runs_with_equal_shares": state.runs * sum(len(members) for _, members in entrants),
        "members": records,
        "confirmation": confirmation and verdict_data(confirmation, [confirmation.verdict.measure]),
    }
    notes = [
        explain_columns(state),
        f"The members have {data['runs']:,} runs, where equal shares would take "
        f"{data['runs_with_equal_shares']:,}. The leader's own figures are lucky: quote the "
        "confirmation.",
    ]
    table = Table("", TUNING_COLUMNS, [tuning_row(*entrant, state) for entrant in entrants])
    return Document([table], notes, data, records, lead=describe_tuning(experiments, sweep))


def describe_tuning(experiments: Experiments, sweep: str) -> tuple[str, ...]:
    """A sentence on the race, and one on the confirmation if there is one."""
    state = tuning_of(experiments, sweep)
    left = [entry.name for entry, _ in entrants_of(experiments, state) if not entry.is_dropped]
    remain, runs = f"{len(left):,} of {len(state.entries):,} are left", count(state.runs, "run")
    if not (state.ending and left):
        return (f"Tuning {sweep}: {remain}, and get {runs} each before the next look.",)
    race = {
        Ending.ONE_LEFT: f"{left[0]} is the last one left, after {runs}.",
        Ending.WITHIN_MARGIN: f"{remain} after {runs}, all within the margin of {left[0]}.",
        Ending.CAP: f"{remain} at the cap of {runs}, and {left[0]} leads.",
    }[state.ending]
    confirmation = confirmation_of(experiments, state)
    return (race, f"Confirmation. {describe_verdict(confirmation)}") if confirmation else (race,)


def confirmation_of(experiments: Experiments, state: TuningState) -> PooledComparison | None:
    """The winner against its rival on fresh seeds, over all the problems."""
    by_key = {stored.key: stored for stored in experiments.values()}
    if not state.confirmation or not all(by_key.keys() >= set(it) for it in state.confirmation):
        return None
    pairs = [[by_key[key] for key in pair] for pair in state.confirmation]
    rival, winner = (Pool(_fresh_name(side), side) for side in zip(*pairs, strict=True))
    groups = [(Pool(first.name, [first]), Pool(second.name, [second])) for first, second in pairs]
    options = state.options
    return PooledComparison(rival, winner, 1, options.measure, options.analysis, groups=groups)


def tuning_row(entry: Entry, members: list[StoredExperiment], state: TuningState) -> list[str]:
    record, judgement = _record(entry, members), entry.judgement
    against = ABSENT
    if judgement:
        against = with_limits(
            _limits(judgement), percentage if judgement.measure.is_error else ratio
        )
    status = "still in"
    if judgement and entry.is_dropped:
        status = f"dropped at {judgement.runs:,}"
    elif not judgement and any(other.judgement for other in state.entries):
        status = "leader"
    return [entry.name, f"{record['runs']:,}", f"{record['successes']:,}", against, status]


def explain_columns(state: TuningState) -> str:
    used = {entry.judgement.measure for entry in state.entries if entry.judgement}
    names = " or the ".join(MEASURE_NAMES[it] for it in sorted(used or [state.options.measure]))
    return (
        f"Each is put against the leader of its last look, on the {names}. The limits allow for "
        f"every look and for {count(len(state.entries) - 1, 'comparison')}."
    )


def explain_entry(entry: Entry) -> str:
    """Say why an entry was dropped, or how it stands."""
    if not (judgement := entry.judgement):
        return ""
    form = percentage if judgement.measure.is_error else ratio
    standing = "Beaten by" if entry.is_dropped else f"{judgement.finding.capitalize()} against"
    return (
        f"{standing} {judgement.leader} after {count(judgement.runs, 'run')}: its "
        f"{MEASURE_NAMES[judgement.measure]} was {with_limits(_limits(judgement), form)}."
    )


def _limits(judgement: Judgement) -> Interval:
    return Interval(
        judgement.estimate, judgement.low, inf if judgement.high is None else judgement.high
    )


def _record(entry: Entry, members: list[StoredExperiment]) -> dict[str, Any]:
    return {
        "name": entry.name,
        "runs": sum(len(member.runs) for member in members),
        "successes": sum(int(member.runs["solved"].sum()) for member in members),
        "dropped": entry.is_dropped,
        "reason": explain_entry(entry),
    }


def _fresh_name(side: tuple[StoredExperiment, ...]) -> str:
    place = side[0].settings.membership
    return f"{place.method} (fresh)" if place and len(side) > 1 else side[0].name
