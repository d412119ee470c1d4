"""Holds a snapshot of a runner's progress, for the app and the command line to show."""

from dataclasses import dataclass

from sessions.experiments.stored import Experiments


@dataclass(frozen=True)
class Progress:
    """The state of a session's runs at one moment. Every run that it counts has been saved."""

    experiments: Experiments
    running: bool
    compiling: bool
    workers: int
    runs_per_second: float | None
    seconds_left: float | None
    save_error: str | None
    has_other_writer: bool

    @property
    def failures(self) -> dict[str, str]:
        return {name: stored.failure for name, stored in self.experiments.items() if stored.failure}

    @property
    def is_deciding(self) -> bool:
        """Whether more runs may be added to those planned, so that the time left is unknown."""
        is_tuning = not all(state.ending for state in self.experiments.tunings.values())
        return is_tuning or not all(race.is_over for race in self.experiments.races.values())

    @property
    def saved(self) -> int:
        return sum(stored.saved for stored in self.experiments.values())

    @property
    def planned(self) -> int:
        return sum(
            stored.saved if stored.cancelled else stored.settings.runs
            for stored in self.experiments.values()
        )
