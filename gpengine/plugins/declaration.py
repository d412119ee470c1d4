"""What is known of a plug-in's piece without running it, and which pieces have been loaded."""

from enum import StrEnum
from typing import Any, NamedTuple

from gpengine.attachment import Attachment
from gpengine.errors import InputError

Number = bool | int | float


class Kind(StrEnum):
    BOOLEAN_FUNCTION = "Boolean function"
    REGRESSION_FUNCTION = "regression function"
    PROBLEM = "problem"
    FITNESS = "fitness"
    SELECTION = "selection"
    VARIATION = "variation"
    STAGING = "staging"


class Declaration(Attachment):
    """Its body is the source of the whole file, so any edit makes another version."""

    @property
    def name(self) -> str:
        return self.facts["name"]

    @property
    def kind(self) -> Kind:
        return Kind(self.facts["kind"])

    @property
    def defaults(self) -> dict[str, Number]:
        return self.facts["defaults"]

    @property
    def source(self) -> str:
        return self.body.decode()


# Only `loading` adds to these, and only for files that the user has named.
RECORDS: dict[Declaration, Any] = {}
LATEST: dict[str, Declaration] = {}


class Piece(NamedTuple):
    """One version of a plug-in's piece, with the settings that an experiment gives it."""

    declaration: Declaration
    settings: tuple[tuple[str, Number], ...]

    def require_loaded(self) -> None:
        if self.declaration not in RECORDS:
            name, file = self.declaration.name, self.declaration.origin["file"]
            raise InputError(
                f"needs {name}@{self.declaration.version}: name that version of {file} with "
                "--plugin. If the file has changed, `gptui export --plugin` writes it as it was"
            )

    def record(self) -> Any:
        self.require_loaded()
        return RECORDS[self.declaration](**dict(self.settings))

    def __str__(self) -> str:
        settings = ", ".join(f"{key} {value:.10g}" for key, value in self.settings)
        label = f"{self.declaration.name}@{self.declaration.version}"
        return f"{label} ({settings})" if settings else label


def loaded_names(*kinds: Kind) -> list[str]:
    return [name for name, declaration in LATEST.items() if declaration.kind in kinds]
