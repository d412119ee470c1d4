"""Defines `Model`: a run's best program, with all that it takes to use that on new data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpengine import Experiment
from gpengine.errors import InputError
from gpengine.plugins.declaration import Plugin
from gpengine.problems.dataset import InputColumn
from gpengine.problems.regression.definition import fill_value
from gpengine.problems.regression.evaluator import definition_of
from gpengine.records import Array
from gpengine.representations.tree.notation import Prefix
from gpengine.representations.tree.program import Program
from sessions.models.array_functions import FUNCTIONS, filled, indicator
from sessions.models.interpreter import interpret
from sessions.models.python_source import python_source
from sessions.session import Session
lazy from sessions.models.printing import exact_text, latex_text, readable_name, readable_text
lazy from sessions.models.simplification import Simplified, simplify

SAMPLE_ROWS = 1_000  # That a formula is checked on.


@dataclass(frozen=True, eq=False)
class Model:
    """The program of one run. A Boolean one can only be written as Python."""

    settings: Experiment
    seed: int
    run: int
    program: Program

    @cached_property
    def columns(self) -> list[InputColumn]:
        """The columns that it takes, in the order of the problem's file."""
        data, definition = self.settings.problem.data, self.settings.problem.definition
        if data and data.rows:
            return data.input_columns
        # The first column of a truth table is the highest bit.
        names = definition.inputs[::-1] if data else definition.inputs
        return [InputColumn(name, (name,)) for name in names]

    @property
    def target(self) -> str:
        """The heading of the column that it predicts."""
        problem = self.settings.problem
        return self._headings[problem.definition.outputs[0]] if problem.data else "f"

    @cached_property
    def points(self) -> Array:
        """The run's training and then its test points: a row for each input, and the target."""
        problem = self.settings.problem
        if not problem.definition.has_real_numbers:
            raise InputError(f"{problem.name} is not a regression problem")
        return definition_of(problem.instance).table(self.seed, self.run)

    def predict(self, table: Mapping[str, ArrayLike]) -> Array:
        """Predict the target from columns by their headings, as in a dict or a DataFrame."""
        inputs: dict[str, Array] = {}
        for column in self.columns:
            if column.heading not in table:
                raise InputError(f'there is no column "{column.heading}"')
            try:
                inputs |= self._inputs_from(column, table[column.heading])
            except ValueError as error:
                raise InputError(f'column "{column.heading}": {error}') from None
        return self.outputs(inputs)

    @np.errstate(all="ignore")
    def outputs(self, inputs: Mapping[str, Array]) -> Array:
        """The program's outputs, given an array for each of its inputs."""
        functions = self._functions()
        values: Any = interpret(
            self.program, inputs, np.asarray, lambda name, operands: functions[name](*operands)
        )
        return np.broadcast_arrays(values, *inputs.values())[0].copy()

    def inputs_of(self, points: Array) -> dict[str, Array]:
        """The inputs, by name, of some columns of `points`."""
        return dict(zip(self.settings.problem.definition.inputs, points[:-1], strict=True))

    @property
    def formula(self) -> str | None:
        """The simplified formula, as SymPy reads it. None if the program is too large for one."""
        return self._simplified and exact_text(self._simplified, self._headings)

    @property
    def equation(self) -> str | None:
        """The formula for people to read, with the target's name and rounded constants."""
        if not self._simplified:
            return None
        return f"{readable_name(self.target)} = {readable_text(self._simplified, self._headings)}"

    @property
    def latex(self) -> str | None:
        """The equation, for LaTeX's math mode."""
        return self._simplified and latex_text(self._simplified, self._headings, self.target)

    @property
    def python(self) -> str:
        """The source of a module with `program(*inputs)`."""
        definition = self.settings.problem.definition
        if not definition.has_values:
            raise InputError("the ant's program moves it, and has no value to compute")
        outputs, medians = {name: name for name in definition.outputs}, None
        if definition.has_real_numbers:
            outputs, medians = {definition.outputs[0]: self.target}, self._medians
        origin = self.settings.name, self.run
        return python_source(origin, self.program, self.columns, outputs, medians)

    def with_program(self, program: Program) -> Model:
        """The model of another program of the same run, such as one on its Pareto front."""
        other = replace(self, program=program)
        vars(other)["points"] = self.points  # They are slow to make for a large table.
        return other

    @cached_property
    def _headings(self) -> dict[str, str]:
        problem = self.settings.problem
        return problem.data.headings if problem.data else {x: x for x in problem.definition.inputs}

    @cached_property
    def _medians(self) -> dict[str, float]:
        training = self.inputs_of(self.points[:, : self.settings.problem.definition.cases])
        return {name: fill_value(values) for name, values in training.items()}

    @cached_property
    def _simplified(self) -> Simplified | None:
        sample = self.points[:, :: -(-self.points.shape[1] // SAMPLE_ROWS)]
        try:
            functions = self._functions()
        except InputError:  # Without its plug-in, a formula could not be checked.
            return None
        return simplify(self.program, self.inputs_of(sample), sample[-1], functions)

    def _inputs_from(self, column: InputColumn, values: ArrayLike) -> dict[str, Array]:
        if not column.categories:
            return {column.inputs[0]: filled(values, self._medians[column.inputs[0]])}
        return {
            name: indicator(values, category, column.categories)
            for name, category in zip(column.inputs, column.indicated, strict=True)
        }

    def _functions(self) -> dict[str, Callable[..., Any]]:
        used = {node for tree in self.program.branches.values() for node in tree}
        plugins = self.settings.plugin_functions.items()
        return FUNCTIONS | {it.name: _on_arrays(plugin) for it, plugin in plugins if it in used}


def best_model(session: Session, name: str, run: int | None = None) -> Model:
    """The model of one of an experiment's runs: by default, that with the least training error."""
    stored = session.experiments[name]
    if stored.is_imported:
        raise InputError(f"{stored.name} was imported, so it has no programs")
    run = stored.fittest_run if run is None else run
    branches = session.details(name, run).program.branches
    return _model(stored.settings, stored.seed, run, tuple(branches.items()))


@lru_cache(maxsize=2)  # The app asks at each redraw.
def _model(
    settings: Experiment, seed: int, run: int, branches: tuple[tuple[str, Prefix], ...]
) -> Model:
    return Model(settings, seed, run, Program(dict(branches)))


def _on_arrays(plugin: Plugin) -> Callable[..., Any]:
    apply = plugin.record().apply

    def on_numbers(*operands: float) -> float:
        try:
            return apply(*map(np.float64, operands))
        except ArithmeticError, ValueError:  # Compiled, it would have given NaN or infinity.
            return np.nan

    return np.vectorize(on_numbers, [float])
