"""The help dialog and its texts: what each pane shows, what its terms mean, and the keys."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from tui.actions.context import Action
from tui.dialogs.questions import Question
from tui.widgets.controls import Scroller

# The glossary. Each term and its text read as one sentence.
TERMS = {
    "P(i)": "is the share of runs solved by generation i.",
    "E": "is Koza's computational effort: the fewest individuals to process for a chance z (99%) "
    "of a solution, by restarting after generation j. Less is better.",
    "I(i)": "is that number if you restart after generation i. R is the runs that it takes.",
    "Success effort": "is the cost of all runs divided by the successes.",
    "Adjusted cost": "weights each scoring by the share of the goal's cases that it used.",
    "A ratio": "above 1 favours the candidate. Effort and success-effort ratios are the baseline's "
    "over the candidate's, and efficiency is the candidate's final P over the baseline's.",
    "A chance": "of a lower final or test error is A12: above 50% favours the candidate.",
    "A verdict": "asks for more than an interval that excludes 1, since it allows for your "
    "watching and for every comparison with the same baseline.",
    "Inconclusive": "does not mean equal: the interval says how far apart the two may still be.",
    "Equal cost": "is the lesser of two budgets. Success and final error are compared there.",
    "Error": "is the wrong output bits, the food left, or the mean absolute error: 0 is perfect. "
    "Hits are the cases that are right, and size counts nodes.",
    "R²": "is the share of the target's variance that a model explains, and RMSE the root of its "
    "mean squared error. Test rows are those that evolution never saw.",
    "A mean rank": "of 1 is the best on every problem. Its tests ask about problems like these.",
    "The band": "is the confidence interval of the chosen experiment's curve.",
    "A hand-over": "is the generation in which a run moves on to its next stage.",
}
COMPARISON_TERMS = (
    "A ratio",
    "A chance",
    "A verdict",
    "Inconclusive",
    "Success effort",
    "E",
    "Equal cost",
    "Adjusted cost",
)
KEPT_CURVES_NOTE = "Its baseline is drawn too, and any that you keep with Space."
# For each pane, a summary and the terms to explain.
PANES = {
    "Experiments": ("Each set-up and its progress. Every run shown is saved.", ()),
    "Live": (
        "Intervals stand under their estimates, and under j are the successes by j. * marks under "
        "10 of them, and ‡ a lower limit of E that is set by the number of runs. m changes "
        "between success and the medians of errors.",
        ("P(i)", "E", "Success effort", "Adjusted cost", "R²"),
    ),
    "Forest": (
        "● is the estimate, and an arrow marks an interval that runs off the scale.",
        COMPARISON_TERMS,
    ),
    "Sweep": ("Each member against its baseline, by the value that was swept.", COMPARISON_TERMS),
    "Heat map": (
        "The same by two swept settings. The shade deepens away from 1.",
        COMPARISON_TERMS,
    ),
    "All pairs": ("Each row is a candidate, and each column a baseline.", COMPARISON_TERMS),
    "Problems": (
        "Each variant's own figure on each problem. m goes to the next figure.",
        ("E", "Success effort", "P(i)", "Error", "Adjusted cost"),
    ),
    "Runs": (
        "Enter shows a run's history, and its best program as a tree.",
        ("Error", "R²", "Adjusted cost"),
    ),
    "Performance": (
        "Koza's curves, for N runs with population M.",
        ("P(i)", "E", "I(i)", "The band"),
    ),
    "Success": (
        f"The share of runs solved within each cost. {KEPT_CURVES_NOTE}",
        ("Adjusted cost", "The band"),
    ),
    "Fitness": (
        f"The least error of each generation, as a mean. {KEPT_CURVES_NOTE}",
        ("Error", "The band"),
    ),
    "Size": (f"The mean size of the population. {KEPT_CURVES_NOTE}", ("Error", "The band")),
    "Box": (
        "The errors of the experiments on this problem: median █, quartiles ▒, whiskers and "
        "outliers. Its figure has a panel for each problem.",
        ("Error",),
    ),
    "Convergence": (
        "The median error against evaluations, with a band between the quartiles. Its figure has "
        "a panel for each problem.",
        ("Error",),
    ),
    "Tuning": (
        "A race between a sweep's members. Those that the leader beats get no more runs, and the "
        "winner is run again on fresh seeds.",
        ("A ratio", "A chance", "Success effort"),
    ),
    "Ranks": (
        "Each method's success effort on each problem or, where nothing is solved, its median "
        "error. An error in brackets stands in for an effort. Won, open and lost count the "
        "verdicts against the baseline, which are one family.",
        ("A mean rank", "A verdict", "Success effort", "Error"),
    ),
    "Predicted": ("The model of the run with the least training error, on its own split.", ("R²",)),
    "Trade-off": (f"A point for each run's best program. {KEPT_CURVES_NOTE}", ("Error",)),
    "Front": ("What NSGA-II kept in its fittest run. Runs has each front's formulas.", ("Error",)),
    "Hand-overs": ("How many runs leave each stage in each generation.", ("A hand-over",)),
}
NAVIGATION = {
    "1 to 6": "Views",
    "j k ↓ ↑": "Choose a row; g and G go to the ends, ctrl+d and ctrl+u by pages",
    "h l ← →": "The next pane or, in Runs and Ranks, the next experiment or method",
    ":": "Search all commands",
    "esc": "Clear the filter",
    "w, q": "Close the session; quit",
}


class Help(Question[None]):
    """Explains one pane, and lists the keys that work in it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "dismiss(None)")]

    def __init__(self, pane: str, actions: Sequence[Action]) -> None:
        super().__init__(f"Help: {pane}")
        summary, terms = PANES[pane]
        view_specific_first = sorted(actions, key=lambda action: not action.views)
        keys = {it.key: it.description for it in view_specific_first if it.key} | NAVIGATION
        self._lines = [
            Content(summary),
            *(Content.assemble((term, "bold"), f" {TERMS[term]}") for term in terms),
            Content(),
            *(Content.assemble((f"{key:<8}", "bold"), text) for key, text in keys.items()),
        ]

    def compose(self) -> ComposeResult:
        with self.frame("↑↓ Scroll · esc Close"), Scroller():
            yield Static(Content("\n").join(self._lines))
