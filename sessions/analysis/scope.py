"""Holds the experiments and the analysis options that a plot or a report is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from gpengine import InputError
from gpengine.stats import Analysis
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions.analysis.comparison import ExperimentComparison, baseline_pairs, compare_pairs
from sessions.analysis.pooling import find_sweeps
from sessions.analysis.ranking import Ranking, ranking_of
from sessions.experiments.curves import Curves
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session


@dataclass(frozen=True)
class AnalysisScope:
    """Some experiments of a session, by name, and how to analyse them.

    A plot of one experiment takes the first name.
    """

    session: Session
    names: Sequence[str]
    analysis: Analysis = DEFAULT_ANALYSIS
    measure: Measure = DEFAULT_MEASURE
    baseline: str | None = None
    run: int | None = None  # For a plot of one run, which has a default of its own.
    most_new: int | None = None  # Histories to read, where a quick answer matters more.

    @property
    def experiments(self) -> list[StoredExperiment]:
        return [self.session.experiments[name] for name in self.names]

    @property
    def with_curves(self) -> list[tuple[StoredExperiment, Curves]]:
        """Each experiment, with its mean curves by generation."""
        return [(stored, self.session.curves(stored, self.most_new)) for stored in self.experiments]

    def comparisons(
        self, names: Sequence[str], may_be_none: bool = False
    ) -> list[ExperimentComparison]:
        """Compare each named experiment with its baseline."""
        experiments = self.session.experiments
        pairs = baseline_pairs(experiments, names, self.baseline)
        if not pairs and not may_be_none:
            raise InputError("there is nothing to put against a baseline")
        return compare_pairs(experiments, pairs, self.measure, self.analysis)

    def ranking(self) -> Ranking:
        options = self.baseline, self.measure, self.analysis
        return ranking_of(self.session.experiments, self.names, *options)

    def sweep(self) -> tuple[str, list[ExperimentComparison]]:
        """Return the name of the one sweep in scope, and its members' comparisons."""
        sweeps = find_sweeps({stored.name: stored for stored in self.experiments})
        if len(sweeps) != 1:
            known = ", ".join(find_sweeps(self.session.experiments)) or "there is none"
            raise InputError(f"this plot is of one sweep; name it ({known})")
        [(name, members)] = sweeps.items()
        return name, self.comparisons([member.name for member in members])
