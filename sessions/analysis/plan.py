"""Plans sample sizes: how many more runs a precision or a verdict needs, and how long."""

from dataclasses import dataclass

from pydantic import Field, field_validator

from gpengine.errors import InputError
from gpengine.machine.usable_cores import usable_cores
from gpengine.schema.settings import Settings
from gpengine.stats import RunModel
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis, Factor
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.planning import runs_for_precision, runs_to_detect
from gpengine.stats.verdict import alpha_for_look
from sessions.analysis.comparison import compare
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session


class Aims(Settings):
    """What to plan for: the precision of an interval, and the effect size to detect."""

    precision: Factor = Field(
        1.2, description="How far the interval may reach either side of its centre, as a factor."
    )
    detect: Factor = Field(
        1.5, description="The ratio that should get a verdict nine times in ten."
    )
    measure: Measure = Field(
        DEFAULT_MEASURE, description="What to plan for: success_effort_ratio or effort_ratio."
    )

    @field_validator("measure")
    @classmethod
    def _is_an_effort(cls, measure: Measure) -> Measure:
        if not measure.counts_cost:
            raise InputError(f"must be {Measure.SUCCESS_EFFORT} or {Measure.EFFORT}")
        return measure


@dataclass(frozen=True)
class RunsNeeded:
    """The runs and the time that one aim needs."""

    runs: int  # For each side, those done included.
    more: int  # Over all sides.
    seconds: float


@dataclass(frozen=True)
class Plan:
    """What each aim needs. A need is None if it is more runs than an experiment may have."""

    sides: list[StoredExperiment]
    aims: Aims
    workers: int
    for_precision: RunsNeeded | None
    to_detect: RunsNeeded | None


def plan(
    session: Session,
    names: list[str],
    aims: Aims,
    analysis: Analysis = DEFAULT_ANALYSIS,
    workers: int | None = None,
) -> Plan:
    """Estimate the runs needed for one experiment, or for a baseline and a candidate.

    The runs so far are resampled as if they were the true distribution.
    """
    sides = [session.experiments[name] for name in names]
    workers = workers or usable_cores()
    family_size = compare(session, names[0], names[1]).family_size if len(names) > 1 else 1
    for side in sides:
        if not side.runs["solved"].any():
            raise InputError(
                f'"{side.name}" has no success yet, so there is no effort to plan from'
            )
    models = [RunModel.resampling(side.outcomes(analysis.cost)) for side in sides]

    def need(runs: int | None, new_candidate: bool = False) -> RunsNeeded | None:
        if runs is None:
            return None
        to_do = [(max(runs - side.saved, 0), side) for side in sides]
        if new_candidate:
            to_do.append((runs, sides[0]))
        cpu_seconds = sum(more * side.runs["cpu_seconds"].mean() for more, side in to_do)
        return RunsNeeded(runs, sum(more for more, _ in to_do), float(cpu_seconds) / workers)

    def rate_with_added_runs(runs: int) -> float:
        return alpha_for_look(runs, False, family_size, aims.measure, analysis)

    precision_runs = runs_for_precision(models, aims.precision, aims.measure, analysis)
    detection_runs = runs_to_detect(
        models[0],
        models[0].improved(aims.detect, analysis.restarts, aims.measure),
        rate_with_added_runs,
        aims.measure,
        analysis,
    )
    return Plan(
        sides,
        aims,
        workers,
        need(precision_runs),
        need(detection_runs, new_candidate=len(sides) == 1),
    )
