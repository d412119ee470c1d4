from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from tui.dialogs import Question

HELP = """\
[b]1 2 3[/]  views               [b]↑ ↓ j k[/]  choose a row   [b]enter[/]  details
[b]n[/]  new experiment, starting from the chosen one
[b]p[/]  pause or resume         [b]a[/]  add runs ([b]A[/] to every experiment)
[b]s[/]  save as                 [b]w[/]  close the session    [b]q[/]  quit
[b]c[/]  cost unit               [b]g[/]  generations of the live table
[b]b[/]  baseline                [b]m[/]  measure              [b]x[/]  more analyses

[b]P(i)[/] is the share of runs solved by generation i.
[b]E[/] is Koza's computational effort: the fewest individuals to process
for a 99% chance of a solution, by restarting after generation [b]j[/].
[b]Success effort[/] is the cost of all runs divided by the successes.
[b]Adjusted cost[/] weights each scoring by the share of the cases used.

A [b]ratio[/] above 1 favours the candidate. A [b]verdict[/] asks for more than an
interval that excludes 1, since it allows for your watching and for
every comparison with the same baseline. [b]Inconclusive[/] does not mean
equal: the interval says how far apart the two may still be."""


class Help(Question[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "dismiss(None)")]

    def __init__(self) -> None:
        super().__init__("Help")

    def compose(self) -> ComposeResult:
        with self.frame("esc Close"), VerticalScroll():
            yield Static(HELP)
