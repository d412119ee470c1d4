"""The base class of validated settings, and plain messages for their validation errors."""

import reprlib
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from gpengine.errors import InputError, suggestion


class Settings(BaseModel):
    """Frozen settings that refuse a key they do not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = cls.model_fields
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise InputError(f'unknown key "{key}"{suggestion(key, known)}')
        return given

    @model_validator(mode="wrap")
    @classmethod
    def _note_given_keys(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        """Validators fill in defaults that depend on other settings. Those do not count as set."""
        settings = validate(given)
        if isinstance(given, dict):
            settings.__pydantic_fields_set__.intersection_update(given)
        return settings

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate these values. Raise a `SettingError` for the first that is wrong."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SettingError(*faults(error)[0]) from None

    def first_changed(self, *keys: str) -> str | None:
        """The first of these settings that does not have its default."""
        fields = type(self).model_fields
        return next((key for key in keys if getattr(self, key) != fields[key].default), None)


def _refuse_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise InputError(f"must be a number, not {str(value).lower()}")
    return value


# Pydantic would read `runs = true` as one run.
NUMBER = BeforeValidator(_refuse_truth_value)
Count = Annotated[int, NUMBER, Field(ge=1)]
Whole = Annotated[int, NUMBER]
Real = Annotated[float, NUMBER]
Chance = Annotated[Real, Field(ge=0, le=1)]


class Fault(NamedTuple):
    """What is wrong with one setting. The key is dotted, as in `stages.0.cases`."""

    key: str
    message: str

    def __str__(self) -> str:
        return f"{self.key}: {self.message}" if self.key else self.message


class SettingError(InputError):
    """An error in one named setting."""

    def __init__(self, key: str, message: str) -> None:
        self.fault = Fault(key, message)
        super().__init__(str(self.fault))


def faults(error: ValidationError) -> list[Fault]:
    """Convert pydantic's validation errors to faults with plain messages."""
    return [_fault(detail) for detail in error.errors()]


def _number(value: Any) -> str:
    return f"{value:,.10g}" if isinstance(value, float) else f"{value:,}"


_WORDING: dict[str, Callable[[Any, dict[str, Any]], str]] = {
    "missing": lambda given, rule: "is required",
    "value_error": lambda given, rule: str(rule["error"]),
    "greater_than_equal": lambda given, rule: f"must be at least {_number(rule['ge'])}",
    "less_than_equal": lambda given, rule: f"must be at most {_number(rule['le'])}",
    "greater_than": lambda given, rule: f"must be above {_number(rule['gt'])}",
    "less_than": lambda given, rule: f"must be below {_number(rule['lt'])}",
    "enum": lambda given, rule: f"must be {rule['expected']}".replace("'", ""),
    "too_long": lambda given, rule: f"must list at most {rule['max_length']:,}",
}
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text in quotes",
    "tuple": "a list",
    "list": "a list",
    "dict": "a table",
    "model": "a table",
}


def _fault(detail: ErrorDetails) -> Fault:
    path = [str(part) for part in detail["loc"]]
    kind, rule = detail["type"], detail.get("ctx", {})
    if isinstance(cause := rule.get("error"), SettingError):
        return Fault(".".join([*path, cause.fault.key]), cause.fault.message)
    if kind in _WORDING:
        message = _WORDING[kind](detail["input"], rule)
    elif expected := _EXPECTED.get(kind.split("_")[0]):
        message = f"must be {expected}, not {reprlib.repr(detail['input'])}"
    else:
        message = detail["msg"]
    return Fault(".".join(path), message)
