"""Describes a plug-in without running it, and holds the registry of loaded plug-ins."""

from enum import StrEnum
from typing import Any, NamedTuple

from gpengine.attachment import Attachment
from gpengine.errors import InputError
from gpengine.plugins.sources import MAIN, split_files

Number = bool | int | float


class Kind(StrEnum):
    """The kinds of plug-in."""

    BOOLEAN_FUNCTION = "Boolean function"
    REGRESSION_FUNCTION = "regression function"
    PROBLEM = "problem"
    FITNESS = "fitness"
    SELECTION = "selection"
    VARIATION = "variation"
    STAGING = "staging"


class Declaration(Attachment):
    """One version of a plug-in: its name, kind, default settings and source.

    The source is the file and the user's modules that it imports, so any edit is a new version.
    """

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
LOADED_CLASSES: dict[Declaration, Any] = {}  # The class of each loaded version.
LATEST_VERSIONS: dict[str, Declaration] = {}  # The version last loaded under each name.


class Plugin(NamedTuple):
    """One version of a plug-in, with the settings that an experiment gives it."""

    declaration: Declaration
    settings: tuple[tuple[str, Number], ...]

    def require_loaded(self) -> None:
        """Raise an InputError unless this exact version has been loaded."""
        if self.declaration in LOADED_CLASSES:
            return
        name, file = self.declaration.name, self.declaration.origin["file"]
        needs = f"needs {name}@{self.declaration.version}"
        versions = (split_files(loaded.source) for loaded in list(LOADED_CLASSES))
        if any(len(files) > 1 and files[MAIN] == self.declaration.source for files in versions):
            raise InputError(
                f"{needs}, which was stored without the modules that {file} imports. They may "
                "have changed since, so repeat the experiment under a new name"
            )
        raise InputError(
            f"{needs}: name that version of {file} with --plugin. If it or a module that it "
            "imports has changed, `gptui export --plugin` writes them as they were"
        )

    def record(self) -> Any:
        """An instance of the plug-in's class, with these settings."""
        self.require_loaded()
        return LOADED_CLASSES[self.declaration](**dict(self.settings))

    def __str__(self) -> str:
        settings = ", ".join(f"{key} {value:.10g}" for key, value in self.settings)
        label = f"{self.declaration.name}@{self.declaration.version}"
        return f"{label} ({settings})" if settings else label


def loaded_names(*kinds: Kind) -> list[str]:
    """The names of the loaded plug-ins of these kinds."""
    return [name for name, declaration in LATEST_VERSIONS.items() if declaration.kind in kinds]
