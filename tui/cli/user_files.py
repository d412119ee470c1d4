"""The commands `preview`, `predict` and `import`, which read users' own files."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from sessions.formats import Format
from tui.cli.options import (
    FormatOption,
    PluginOption,
    RunOption,
    SessionPath,
    fail,
    given_options,
    load_plugins,
    options_for,
    print_document,
    reporting_bad_input,
    standard_output,
)
lazy from gpengine import Problem
lazy from gpengine.schema.settings import SettingError
lazy from sessions import Session, read_problem
lazy from sessions.formats.numbers import count
lazy from sessions.importing import (
    describe_gains,
    plan_import,
    read_results,
    save_results,
)
lazy from sessions.models.model import best_model
lazy from sessions.models.prediction import count_missing, read_inputs, write_predictions
lazy from sessions.readers.results.options import ImportOptions
lazy from sessions.readers.text import prefix_errors
lazy from sessions.reports.preview import preview_document

commands = typer.Typer()


@commands.command()
def preview(
    file: Annotated[Path, typer.Argument(help="A truth table, a regression table or a trail.")],
    target: Annotated[list[str] | None, typer.Option(help="The target column, or each.")] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="A column to leave out.")] = None,
    categorical: Annotated[list[str] | None, typer.Option(help="A column of categories.")] = None,
    test_file: Annotated[str | None, typer.Option(help="A table to test on.")] = None,
    kind: Annotated[Literal["boolean", "regression"] | None, typer.Option()] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show what is read from a problem's file."""
    options = given_options(
        target=target, ignore=ignore, categorical=categorical, test_file=test_file, kind=kind
    )
    try:
        problem = Problem.checked(read_problem(file, **options))
    except SettingError as error:
        key, message = error.fault
        fail(f"{message} (--target)" if key.endswith("target") else message)
    print_document(preview_document(problem), format)


@commands.command()
def predict(
    session: SessionPath,
    experiment: str,
    file: Annotated[Path, typer.Argument(help="A table with the columns that it was trained on.")],
    run: RunOption = None,
    plugins: PluginOption = None,
) -> None:
    """Write a CSV file with a prediction for each row of a table."""
    with reporting_bad_input(), Session.read(session) as opened:
        load_plugins(plugins)
        model = best_model(opened, experiment, run)
        inputs = read_inputs(model, file)
        with prefix_errors(file):
            predictions = model.predict(inputs)
    if missing := count_missing(inputs):
        print(f"gptui: training medians stand in for {count(missing, 'gap')}", file=sys.stderr)
    with standard_output() as output:
        write_predictions(predictions, output)


@commands.command("import")
def import_runs(
    context: typer.Context,
    session: SessionPath,
    files: Annotated[list[Path], typer.Argument(help="CSV, ECJ statistics or DEAP logbooks.")],
    error: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The results, in a table of methods and problems."),
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The same, where higher is better.")
    ] = None,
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
    baseline: Annotated[str | None, typer.Option(help="The experiment or method to beat.")] = None,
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
        except SettingError as refusal:
            key, message = refusal.fault
            fail(f"{message} (--{key.replace('_', '-')})" if key else message)
