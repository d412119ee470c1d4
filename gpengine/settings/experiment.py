"""Defines `Experiment`: the one schema behind the form, study files and the session."""

import hashlib
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from pydantic import model_validator

from gpengine.attachment import Attachment
from gpengine.components.setup import RunSetup
from gpengine.plugins.declaration import Kind, Plugin
from gpengine.problems.language import Language
from gpengine.problems.primitives import Constants, Primitive
from gpengine.representations.base import Representation
from gpengine.schema.presentation import presentation_of
from gpengine.schema.settings import SettingError
from gpengine.settings.common import CommonSettings, tidy_name
from gpengine.settings.components import REPRESENTATIONS, ComponentSettings
from gpengine.settings.conflicts import conflicts
from gpengine.settings.membership import sweep_named_in


class Experiment(ComponentSettings, CommonSettings):
    """The settings that a group of independent runs share.

    >>> Experiment(name="direct", problem="even-5-parity", evaluations=30_000).last_generation
    59
    """

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any:
            """The components' settings are gathered when the program runs."""

    @model_validator(mode="after")
    def _check_conflicts(self) -> Self:
        if fault := next(conflicts(self), None):
            raise SettingError(*fault)
        return self

    @property
    def last_generation(self) -> int:
        """The last generation that a run can reach, within `generations` and `evaluations`."""
        affordable = self.evaluations // self.population - 1 if self.evaluations else None
        return min(limit for limit in (self.generations, affordable) if limit is not None)

    @property
    def sweep(self) -> str | None:
        """The name of its parameter sweep, if any. A copy under another name is not a member."""
        if self.membership and tidy_name(self.membership.name) == self.name:
            return tidy_name(self.membership.sweep)
        return sweep_named_in(self.name)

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

    def has_default(self, key: str) -> bool:
        if key == "generations" and self.evaluations:
            return self.generations is None
        return not self.first_changed(key)

    def given_settings(self, **options: Any) -> dict[str, Any]:
        """The fewest settings that give this experiment again. The options are `model_dump`'s."""
        given = self.model_dump(exclude_defaults=True, **options)
        if self.evaluations:  # Beside a budget, the default is to have no last generation.
            given["generations"] = self.generations
        return {key: value for key, value in given.items() if value is not None}

    def seed(self, study_seed: int) -> int:
        """The experiment's seed: `exact_seed`, or else a hash of the study's seed and its name.

        The name goes into the seed so that identical set-ups get independent runs.
        """
        if self.exact_seed is not None:
            return self.exact_seed
        digest = hashlib.sha256(f"{study_seed}:{self.name}".encode()).digest()
        return int.from_bytes(digest[:8], "little") >> 1


@lru_cache(maxsize=256)
def _language_of(experiment: Experiment) -> Language:
    return experiment.chosen_representation.language(experiment.setup)
