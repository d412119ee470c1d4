"""The named ways in which a run can choose parents and replace its population."""

from enum import StrEnum

# The settings for the chance of each kind of breeding event. The rest are reproduction.
BREEDING_CHANCES = ("crossover", "subtree_mutation", "point_mutation", "shrink_mutation")


class Selection(StrEnum):
    TOURNAMENT = "tournament"
    PROPORTIONATE = "proportionate"
    OVER_SELECTION = "over-selection"
    LEXICASE = "lexicase"
    EPSILON_LEXICASE = "epsilon-lexicase"


LEXICASES = (Selection.LEXICASE, Selection.EPSILON_LEXICASE)


class Search(StrEnum):
    GENERATIONAL = "generational"
    STEADY_STATE = "steady-state"
    RANDOM = "random"
