"""Checks that a run's outcome, history and program agree with each other and with its settings.

Format 1 had no checksum on an outcome, so this is how damage from before its migration is found.
"""

from collections.abc import Iterator
from math import isclose, isnan
from typing import Any

import numpy as np

from gpengine.records import ENGINE_VERSION, Array
from gpengine.representations.tree.program import ProgramParser
from gpengine.settings.cost_ranges import adjusted_range
from sessions.experiments.stored import StoredExperiment
from sessions.storage.packing import StoredLanguage, StoredRun

ROUNDING = 1e-9


class PlausibilityCheck:
    """Checks the runs of one experiment. Without a language, programs are only decompressed."""

    def __init__(self, stored: StoredExperiment, language: StoredLanguage | None) -> None:
        self._settings = settings = stored.settings
        self._is_imported = stored.is_imported
        self._is_current_engine = stored.engine_version == ENGINE_VERSION
        self._parser = language and ProgramParser(language.primitive_set, len(language.branches))
        if not self._is_imported:
            definition = settings.problem.definition
            self._cases = settings.problem.cases
            self._has_test_set = stored.has_test_set
            self._is_regression = definition.has_real_numbers
            self._has_one_output = len(definition.outputs) == 1
            self._has_one_phase = len(settings.language.phases) == 1
            self._has_parts = any(stage.parts for stage in settings.stages)
            self._is_steady_state = settings.search == "steady-state"
            self._greatest_adjusted = adjusted_range(settings).greatest * (1 + ROUNDING)

    def find_fault(self, run: StoredRun) -> str | None:
        """Return the first thing that is wrong with the run, or None if it seems sound."""
        assert run.history is not None
        assert run.codes is not None
        check = self._check_imported if self._is_imported else self._check_evolved
        for field, agrees in check(run.outcome, run.history, run.codes):
            if not agrees:
                return f"its {field} does not agree with the rest of the run and its settings"
        return None

    def _check_imported(
        self, outcome: Any, history: Array, codes: Array
    ) -> Iterator[tuple[str, bool]]:
        yield "best program", not len(codes)
        if len(history):
            errors = outcome["best_fitness"], history["best_fitness"].min()
            yield "best fitness", np.array_equal(*errors, equal_nan=True)
            yield "number of hits", outcome["best_hits"] == history["best_hits"].max()

    def _check_evolved(
        self, outcome: Any, history: Array, codes: Array
    ) -> Iterator[tuple[str, bool]]:
        if self._parser:
            try:
                yield "program size", len(self._parser.find_nodes(codes)) == outcome["best_size"]
            except ValueError:
                yield "best program", False
        if self._is_current_engine:
            yield "success", self._success_agrees(outcome)
            yield "cost", self._individuals_agree(outcome) and self._other_costs_agree(outcome)
            yield "best fitness", self._fitness_agrees(outcome, history)
            yield "number of hits", self._hits_agree(outcome, history)
            test_error = outcome["best_test_error"]
            yield "test error", not test_error < 0 if self._has_test_set else isnan(test_error)

    def _success_agrees(self, outcome: Any) -> bool:
        settings = self._settings
        if outcome["solved"]:
            return self._is_regression or outcome["best_fitness"] == 0
        if self._has_one_phase and not settings.stages and outcome["best_fitness"] == 0:
            return False
        is_last = outcome["generation"] == settings.last_generation
        return is_last or settings.ends_early or settings.setup.selects_parts

    def _individuals_agree(self, outcome: Any) -> bool:
        population, individuals = self._settings.population, outcome["individuals"]
        before_last = outcome["generation"] * population
        if self._settings.variation:  # A plug-in is charged for each individual that it tries.
            return individuals > before_last or self._is_steady_state
        if self._is_steady_state:  # A phase can end in the middle of a generation.
            least = before_last + 1 if self._has_one_phase else 1
            return least <= individuals <= before_last + population
        if self._settings.setup.selects_parts and individuals == before_last + 1:
            return True  # The parts are joined in a generation of one individual.
        return individuals == before_last + population

    def _other_costs_agree(self, outcome: Any) -> bool:
        settings = self._settings
        individuals, adjusted = outcome["individuals"], float(outcome["adjusted"])
        if not settings.stages:
            return adjusted == outcome["goal_only"] == individuals
        early = individuals - outcome["goal_only"]
        has_whole_generations = not (self._is_steady_state or settings.variation)
        has_cost_limit = not (settings.variation or settings.staging)
        return (
            early >= 0
            and (early % settings.population == 0 or not has_whole_generations)
            and (adjusted <= self._greatest_adjusted or not has_cost_limit)
            and round(adjusted * self._cases) / self._cases == adjusted  # Whole cases are scored.
        )

    def _fitness_agrees(self, outcome: Any, history: Array) -> bool:
        best = outcome["best_fitness"]
        if not best >= 0:
            return False
        # A part is judged on its own cases, and a solution need not have the least error.
        if self._has_parts or (self._is_regression and outcome["solved"]):
            return True
        errors = history["best_fitness"]
        least = errors.min() if self._has_one_phase else errors[-1]
        # A stage can add up the same errors in another order.
        if best == least or (self._settings.stages and isclose(best, least, rel_tol=ROUNDING)):
            return True
        # In steady state the best can be replaced before its generation is measured.
        return best < least and (self._is_steady_state or not self._has_one_phase)

    def _hits_agree(self, outcome: Any, history: Array) -> bool:
        hits = outcome["best_hits"]
        if self._has_one_phase and self._has_one_output and not self._is_regression:
            first = history[0]  # The error counts the misses, so this sum is the same for all.
            return hits + outcome["best_fitness"] == first["best_hits"] + first["best_fitness"]
        if self._is_steady_state:
            return hits >= 0 and (hits <= self._cases or not self._has_one_phase)
        return 0 <= hits <= history["best_hits"].max()
