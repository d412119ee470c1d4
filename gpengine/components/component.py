"""The base class for the configurable parts of the algorithm."""

from collections.abc import Iterator
from typing import ClassVar, Self, cast

from gpengine.components.setup import RunSetup
from gpengine.schema.settings import Fault, Settings


class Component(Settings):
    """A part of the algorithm, such as a selection method, whose fields are its settings.

    An experiment has the fields of all components, as flat keys. A subclass with a `name` can be
    chosen by that name, as soon as its module is imported.
    """

    name: ClassVar[str]
    summary: ClassVar[str] = ""  # A few words on it, for the help of the setting that chooses it.

    @classmethod
    def implementations(cls) -> dict[str, type[Self]]:
        """The named subclasses, in the order that they were defined."""
        found = {cls.name: cls} if "name" in vars(cls) else {}
        for subclass in cls.__subclasses__():
            found |= subclass.implementations()
        return found

    @classmethod
    def describe_choices(cls) -> str:
        """List the implementations with their summaries, for a setting's help text."""
        return ", ".join(
            f"{name} ({component.summary})" if component.summary else name
            for name, component in cls.implementations().items()
        )

    @classmethod
    def of(cls, experiment: Settings) -> Self:
        """This component, with the experiment's values of its settings."""
        values = {key: getattr(experiment, key) for key in cls.model_fields}
        return cast(Self, cls.model_construct(**values))

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        """Yield a fault for each reason why this component cannot be used with this setup."""
        yield from ()
