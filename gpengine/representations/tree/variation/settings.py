"""The settings for the variation of trees."""

from collections.abc import Iterator

from gpengine.components.component import Component
from gpengine.components.setup import RunSetup
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.schema.settings import Chance, Fault


class TreeVariation(Component):
    """The probability of each variation operator. The remainder is reproduction."""

    crossover: Chance = setting(
        0.9,
        "The chance that a breeding event is crossover. Whatever crossover and the mutations leave "
        "is reproduction.",
        Presentation(Section.BREEDING, "the chance of crossover was {}", is_stated=always),
    )
    subtree_mutation: Chance = setting(
        0,
        "The chance that a breeding event replaces a subtree with a random one.",
        Presentation(Section.BREEDING, "the chance of subtree mutation was {}"),
    )
    point_mutation: Chance = setting(
        0,
        "The chance that a breeding event changes one node, keeping its children.",
        Presentation(Section.BREEDING, "the chance of point mutation was {}"),
    )
    shrink_mutation: Chance = setting(
        0,
        "The chance that a breeding event replaces a subtree with a terminal.",
        Presentation(Section.BREEDING, "the chance of shrink mutation was {}"),
    )
    variation: str | None = setting(
        None,
        "A plug-in's variation operator.",
        Presentation(Section.PLUGINS, "the added operator was {}"),
    )
    variation_chance: Chance = setting(
        0.1,
        "The chance that a breeding event is the plug-in's variation.",
        Presentation(
            Section.PLUGINS,
            "the chance of that operator was {}",
            is_stated=lambda experiment: experiment.variation,
        ),
    )

    @property
    def chances(self) -> dict[str, float]:
        """The probability of each operator by its key, in the order that `Breeding` takes them."""
        return {
            "crossover": float(self.crossover),
            "subtree_mutation": float(self.subtree_mutation),
            "point_mutation": float(self.point_mutation),
            "shrink_mutation": float(self.shrink_mutation),
            "variation_chance": float(self.variation_chance) if self.variation else 0.0,
        }

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if not self.variation and self.first_changed("variation_chance"):
            yield Fault("variation_chance", "needs a variation from a plug-in")
        chances = self.chances
        total = round(sum(chances.values()), 9)
        if total > 1:
            key = next(key for key in reversed(chances) if chances[key])
            yield Fault(key, f"crossover and the mutations add up to {total:g}; lower crossover")
