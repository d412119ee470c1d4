"""The analysis options that many commands share, such as --cost and --confidence.

A command declared with one of the classes here receives them as one `Analysis`, in `context.obj`.
"""

from typing import Annotated, Any, ClassVar

import typer
from typer.core import TyperCommand

from gpengine.stats.options import Cost, Method
from tui.cli.options import given_options, reporting_bad_input
lazy from gpengine.stats.analysis import Analysis

_declarations = typer.Typer(add_completion=False)


@_declarations.command()
def _options(
    cost: Annotated[Cost | None, typer.Option(help="The unit of effort.")] = None,
    confidence: Annotated[
        float | None, typer.Option(help="The level of intervals. [default: 0.95]")
    ] = None,
    z: Annotated[
        float | None,
        typer.Option(help="The chance of a solution that E has to buy. [default: 0.99]"),
    ] = None,
    method: Annotated[Method | None, typer.Option(help="The interval for E.")] = None,
    round_up: Annotated[bool, typer.Option("--round-up", help="Round R up, as Koza did.")] = False,
    margin: Annotated[
        float | None, typer.Option(help="Call a pair equivalent within this factor, such as 1.25.")
    ] = None,
    best_of: Annotated[
        int | None, typer.Option(help="N, for the expected best of N runs. [default: 10]")
    ] = None,
    budget: Annotated[
        float | None, typer.Option(help="The cost at which effective measures are stated.")
    ] = None,
) -> None:
    """Declares the options for the command classes below. It is never run."""


_OPTIONS = {option.name: option for option in typer.main.get_command(_declarations).params}


class AnalysisCommand(TyperCommand):
    """A command that takes the options in `option_names`, and reports bad input in one line."""

    option_names: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += [_OPTIONS[name] for name in self.option_names]

    def invoke(self, context: Any) -> Any:
        with reporting_bad_input():
            options = {name: context.params.pop(name) for name in self.option_names}
            context.obj = Analysis.checked(given_options(**options))
            return super().invoke(context)


class CalculatorCommand(AnalysisCommand):
    """A command that computes effort from figures that are typed in."""

    option_names: ClassVar[tuple[str, ...]] = ("confidence", "z", "round_up")


class EffortCommand(AnalysisCommand):
    """A command that computes effort from a session's runs."""

    option_names: ClassVar[tuple[str, ...]] = ("cost", "method", *CalculatorCommand.option_names)


class VerdictCommand(AnalysisCommand):
    """A command that compares experiments."""

    option_names = (*EffortCommand.option_names, "margin")


class MeasuresCommand(AnalysisCommand):
    """A command that reports every measure of an experiment."""

    option_names = (*EffortCommand.option_names, "best_of", "budget")
