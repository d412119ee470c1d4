"""The commands `preview` and `import`, which read users' own problem and result files."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sessions.formats import Format
from tui.cli.options import (
    FormatOption,
    SessionPath,
    fail,
    given_options,
    options_for,
    print_document,
    reporting_bad_input,
)
lazy from gpengine import Problem
lazy from gpengine.schema.settings import SettingError
lazy from sessions import Session, read_problem
lazy from sessions.importing import (
    describe_gains,
    plan_import,
    read_results,
    save_results,
)
lazy from sessions.readers.results.options import ImportOptions
lazy from sessions.reports.preview import preview_document

commands = typer.Typer()


@commands.command()
def preview(
    file: Annotated[Path, typer.Argument(help="A truth table, a regression table or a trail.")],
    target: Annotated[list[str] | None, typer.Option(help="The target column, or each.")] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="A column to leave out.")] = None,
    kind: Annotated[Literal["boolean", "regression"] | None, typer.Option()] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show what is read from a problem's file."""
    try:
        problem = Problem.checked(
            read_problem(file, **given_options(target=target, ignore=ignore, kind=kind))
        )
    except SettingError as error:
        key, message = error.fault
        fail(f"{message} (--target)" if key.endswith("target") else message)
    print_document(preview_document(problem), format)


@commands.command("import")
def import_runs(
    context: typer.Context,
    session: SessionPath,
    files: Annotated[list[Path], typer.Argument(help="CSV, ECJ statistics or DEAP logbooks.")],
    population: Annotated[int | None, typer.Option(metavar="M")] = None,
    solved: Annotated[str | None, typer.Option(help="A rule on fitness, such as '<=0.01'.")] = None,
    name: Annotated[
        str | None, typer.Option(help="The experiment's name. [default: the file's]")
    ] = None,
    problem: Annotated[
        str | None, typer.Option(help="Its name, if errors can be compared.")
    ] = None,
    fitness: Annotated[
        Literal["adjusted", "raw"] | None,
        typer.Option(help="With >=: whether fitness is Koza's 1/(1 + error)."),
    ] = None,
    error_scale: Annotated[
        Literal["sum", "mean"] | None,
        typer.Option(help="For regression: how the absolute errors of the points are combined."),
    ] = None,
    generations: Annotated[
        int | None, typer.Option(help="The last that a run could reach.")
    ] = None,
    counts_from: Annotated[int, typer.Option(help="The file's number for generation 0.")] = 0,
    stopped_early: Annotated[
        bool, typer.Option("--stopped-early", help="Failed runs were cut short on purpose.")
    ] = False,
    baseline: Annotated[str | None, typer.Option(help="The experiment to compare with.")] = None,
) -> None:
    """Add runs from another system to a session."""
    with reporting_bad_input():
        try:
            options = options_for(ImportOptions, context)
            results = read_results(files, options)
            if not session.exists():  # A refused import leaves no file.
                plan_import(Session.in_memory(), results, options)
            with Session.write(session) as opened:
                print(describe_gains(opened, save_results(opened, results, options)))
        except SettingError as error:
            key, message = error.fault
            fail(f"{message} (--{key.replace('_', '-')})" if key else message)
