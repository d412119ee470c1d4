"""Declares a setting, with how it appears in the form and in a methods section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pydantic import Field
from pydantic.fields import FieldInfo


class Section(StrEnum):
    """The sections of the form, in order."""

    MAIN = ""
    SELECTION = "Selection"
    BREEDING = "Breeding"
    REGRESSION = "Regression model"
    PROBLEM = "Problem and primitives"
    TABLE = "Your own table"
    REPEATING = "Repeating"
    PLUGINS = "Plug-ins"


def always(experiment: Any) -> bool:
    return True


@dataclass(frozen=True)
class Presentation:
    """How a setting is shown. Its callables take the experiment that has the setting."""

    section: Section | None = None  # With none, it is not in the form.
    clause: str = ""  # For a methods section, with {} in place of the value.
    is_stated: Callable[[Any], object] | None = None  # Whether to state even a default value.
    text: Callable[[Any], str] | None = None  # The value in force, if `str` would not say it.
    label: str = ""  # In place of its key.
    when_empty: str = ""  # What an empty field means, if its default does not say it.
    choices: Callable[[], Iterable[str]] = tuple  # For the form to complete.
    is_list: bool = False
    applies: Callable[[Any], object] = always  # Otherwise the form hides it.


def setting(default: Any, help: str, presentation: Presentation, **limits: Any) -> Any:
    """Declare a setting. With `...` as its default it is required. The limits are pydantic's."""
    field = Field(default, description=help, **limits)
    field.metadata.append(presentation)
    return field


def presentation_of(field: FieldInfo) -> Presentation:
    """The presentation that a setting was declared with, or else the default one."""
    for item in field.metadata:
        if isinstance(item, Presentation):
            return item
    return Presentation()
