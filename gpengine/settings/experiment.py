"""Defines `Experiment`: the one schema behind the form, study files and the session."""

import hashlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError, ValidationInfo, model_validator

from gpengine.attachment import Attachment
from gpengine.components.setup import RunSetup
from gpengine.plugins.declaration import Kind, Plugin
from gpengine.problems.evaluation.evaluator import Fitting
from gpengine.problems.language import Language
from gpengine.problems.primitives import Constants, Primitive
from gpengine.representations.base import Representation
from gpengine.schema.presentation import presentation_of
from gpengine.schema.settings import SettingError
from gpengine.settings.changed_defaults import changed_keys
from gpengine.settings.common import CommonSettings, tidy_name
from gpengine.settings.components import REPRESENTATIONS, SEARCHES, ComponentSettings
from gpengine.settings.conflicts import conflicts
from gpengine.settings.membership import Membership, sweep_named_in


class AlreadyChecked(dict[str, Attachment]):
    """The attachments of stored settings whose checksum shows that they once passed every check."""


class Experiment(ComponentSettings, CommonSettings):
    """The settings that a group of independent runs share.

    >>> Experiment(name="direct", problem="even-5-parity", evaluations=30_000).last_generation
    59
    """

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any:
            """The components' settings are gathered when the program runs."""

    @model_validator(mode="after")
    def _check_conflicts(self, info: ValidationInfo) -> Self:
        if not isinstance(info.context, AlreadyChecked) and (fault := next(conflicts(self), None)):
            raise SettingError(*fault)
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _leave_rows_for_stages(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        """A table's default test set gives way to stages that need more of its rows."""
        try:
            return validate(given)
        except ValidationError:
            problem = given.get("problem") if isinstance(given, dict) else None
            if isinstance(problem, dict) and problem.get("data") and given.get("stages"):
                return validate(given | {"problem": {"test_share": 0} | problem})
            raise

    @property
    def last_generation(self) -> int:
        """The last generation that a run can reach, within `generations` and `evaluations`."""
        affordable = self.evaluations // self.population - 1 if self.evaluations else None
        return min(limit for limit in (self.generations, affordable) if limit is not None)

    @property
    def sweep(self) -> str | None:
        """The name of its parameter sweep, if any. A copy under another name is not a member."""
        member = self.sweep_member
        return tidy_name(member.sweep) if member else sweep_named_in(self.name)

    @property
    def sweep_member(self) -> Membership | None:
        """Its place in a sweep, unless it has been renamed or copied since."""
        is_current = self.membership and tidy_name(self.membership.name) == self.name
        return self.membership if is_current else None

    @property
    def setup(self) -> RunSetup:
        return RunSetup(
            self.problem,
            self.stages,
            self.function_set,
            self.constant_set,
            self.population,
            self.last_generation,
        )

    @property
    def chosen_representation(self) -> Representation:
        return REPRESENTATIONS[self.representation].of(self)

    @property
    def fitting(self) -> Fitting | None:
        """How a regression's outputs are fitted to the data, unless they are taken as they are."""
        return self.chosen_representation.fitting()

    @property
    def keeps_front(self) -> bool:
        """Whether a run's result includes its Pareto front of error against size."""
        return SEARCHES[self.search].keeps_front

    @property
    def language(self) -> Language:
        return _language_of(self)

    @property
    def function_set(self) -> tuple[Primitive, ...]:
        """The functions in use: those in `functions`, or else the problem's own."""
        definition = self.problem.definition
        if self.functions is None:
            return definition.functions
        known = (*definition.all_functions, *self.plugin_functions)
        return tuple(function for function in known if function.name in self.functions)

    @property
    def plugin_functions(self) -> dict[Primitive, Plugin]:
        """Those of its plug-ins' functions that suit the problem."""
        suitable = f"{self.problem.definition.kind} function"
        return {
            Primitive(plugin.declaration.name, plugin.declaration.facts["arity"]): plugin
            for plugin in self.plugins
            if plugin.declaration.kind == suitable
        }

    @property
    def constant_set(self) -> Constants | None:
        """The distribution of random constants, or None if programs have none."""
        definition = self.problem.definition
        if self.constants is False or not definition.has_real_numbers:
            return None
        if isinstance(self.constants, tuple):
            return Constants.between(*self.constants)
        if own := REPRESENTATIONS[self.representation].own_constants:
            return own
        return definition.constants or (Constants.between(-1, 1) if self.constants else None)

    def plugin_of(self, kind: Kind) -> Plugin | None:
        return next((plugin for plugin in self.plugins if plugin.declaration.kind is kind), None)

    @property
    def attachments(self) -> list[Attachment]:
        """The dataset and plug-in sources that a session has to store with it."""
        data = [self.problem.data] if self.problem.data else []
        return [*data, *(plugin.declaration for plugin in self.plugins)]

    @property
    def depends_on_maths(self) -> bool:
        """Whether its runs could differ with another maths library or processor."""
        return bool(self.plugins) or self.problem.definition.has_real_numbers

    @property
    def ends_early(self) -> bool:
        """Whether early termination can end a run before its last generation."""
        return self.give_up_after is not None and self.give_up_after < self.last_generation

    def text_of(self, key: str) -> str:
        """The value of a setting that is in force, in words."""
        if text := presentation_of(type(self).model_fields[key]).text:
            return text(self)
        if (value := getattr(self, key)) is None:
            return "none"
        return f"{value:,.10g}" if isinstance(value, int | float) else str(value)

    def default_of(self, key: str) -> Any:
        """The value that a setting would have if it were left out."""
        if key == "generations" and self.evaluations:
            return None
        return REPRESENTATIONS[self.representation].defaults.get(
            key, type(self).model_fields[key].default
        )

    def has_default(self, key: str) -> bool:
        return getattr(self, key) == self.default_of(key)

    def first_changed(self, *keys: str) -> str | None:
        return next((key for key in keys if not self.has_default(key)), None)

    def given_settings(self, **options: Any) -> dict[str, Any]:
        """The fewest settings that give this experiment again. The options are `model_dump`'s.

        Those whose defaults have changed between releases are always written out.
        """
        whole, given = self.model_dump(**options), self.model_dump(exclude_defaults=True, **options)
        given = {key: given.get(key, whole[key]) for key in whole if not self.has_default(key)}
        for key in changed_keys(self):
            _assign(given, key, attrgetter(key)(self))
        return given

    def with_settings(self, changes: Mapping[str, Any]) -> Experiment:
        """A copy with new values at some dotted keys. Defaults that depend on them follow."""
        given = self.model_dump(exclude_unset=True) | self.model_dump(include={"plugins"})
        given["problem"] |= {"name": self.problem.name, "data": self.problem.data}
        for key, value in changes.items():
            _assign(given, key, value)
        return Experiment.checked(given)

    def seed(self, study_seed: int) -> int:
        """The experiment's seed: `exact_seed`, or else a hash of the study's seed and its name.

        The name goes into the seed so that identical set-ups get independent runs.
        """
        if self.exact_seed is not None:
            return self.exact_seed
        digest = hashlib.sha256(f"{study_seed}:{self.name}".encode()).digest()
        return int.from_bytes(digest[:8], "little") >> 1


def _assign(settings: dict[str, Any], key: str, value: Any) -> None:
    table, _, last = key.rpartition(".")
    (settings[table] if table else settings)[last] = value


@lru_cache(maxsize=256)
def _language_of(experiment: Experiment) -> Language:
    return experiment.chosen_representation.language(experiment.setup)
