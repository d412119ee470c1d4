"""The base class of the parts of an algorithm that own settings."""

from collections.abc import Iterator
from typing import ClassVar, Self, cast

from gpengine.components.setup import RunSetup
from gpengine.schema.settings import Fault, Settings


class Component(Settings):
    """Its fields are its settings. An experiment has the fields of all components, as flat keys.

    A subclass with a `name` can be chosen by that name, as soon as its module is imported.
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
        return ", ".join(
            f"{name} ({each.summary})" if each.summary else name
            for name, each in cls.implementations().items()
        )

    @classmethod
    def of(cls, experiment: Settings) -> Self:
        """This component, with the experiment's values of its settings."""
        values = {key: getattr(experiment, key) for key in cls.model_fields}
        return cast(Self, cls.model_construct(**values))

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        """The reasons why it cannot be used with these settings."""
        yield from ()
