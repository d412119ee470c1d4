"""The actions that write files: the export menu, and predictions for new rows."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from gpengine import InputError
from sessions.experiments.stored import StoredExperiment
from sessions.exports.files import save_folder, save_text
from sessions.exports.generations import write_generations
from sessions.exports.ioh_log import ioh_files
from sessions.exports.model_files import formula_text, latex_paragraph
from sessions.exports.runs import write_runs
from sessions.exports.splits import write_splits
from sessions.exports.study_file import study_text
from sessions.formats.document import Document
from sessions.formats.numbers import count
from sessions.models.model import Model, best_model
from sessions.models.prediction import count_missing, read_inputs, write_predictions
from sessions.readers.text import prefix_errors
from sessions.reports.methods import methods_document
from tui.actions.context import Action, ActionContext
from tui.dialogs.export import Export, export_one_of
from tui.dialogs.questions import Prompt
from tui.framework.background import in_background
from tui.system.paths import parse_path
from tui.views import VIEWS


def _exports(context: ActionContext) -> Iterator[Export]:
    """What can be exported from the current page, for the experiments that the filter shows."""
    session, page, state = context.session, context.dashboard.page, context.dashboard.state()
    shown = list(state.shown.values())
    if not shown:
        raise InputError("There is nothing to export yet.")
    stem = context.dashboard.pane.name.lower().replace(" ", "-")
    if page.document:
        yield Export.of_document("t", "This table", stem, page.document)
    if make_plot := page.plot:

        def caption() -> Document:
            return Document.of_words("caption", make_plot().caption)

        yield Export.of_plot("f", "This plot, as a figure", stem, make_plot)
        yield Export.of_document("c", "This plot's caption", f"{stem}-caption", caption)

    def write_study(stream: TextIO) -> None:
        stream.write(study_text(session.experiments, state.shown))

    def save_ioh_log(path: Path, _replace: bool) -> None:
        save_folder(ioh_files(session, shown), path)

    methods = partial(methods_document, state.scope(list(state.shown)))
    generations = partial(write_generations, session, shown)
    yield Export.of_document("m", "A methods section", "methods", methods)
    yield _text_file("r", "A row for each run", "runs.csv", partial(write_runs, shown))
    yield _text_file("p", "A row for each generation of each run", "generations.csv", generations)
    yield _text_file("s", "A study file, to repeat these experiments", "study.toml", write_study)
    yield Export("i", "A folder for IOHanalyzer or iohinspector", "ioh-log", (), save_ioh_log)
    if any(stored.settings.problem.test_share for stored in shown):
        yield _text_file(
            "x", "The test rows of each run", "splits.csv", partial(write_splits, shown)
        )
    yield from _model_exports(context)


def _model_exports(context: ActionContext) -> Iterator[Export]:
    stored = context.dashboard.state().selected
    definition = stored.settings.problem.definition
    if stored.is_imported or not len(stored.runs) or not definition.has_values:
        return
    run = _run_in_use(context, stored)

    def model_file(key: str, what: str, name: str, text: Callable[[Model], str]) -> Export:
        def write(stream: TextIO) -> None:
            stream.write(text(best_model(context.session, stored.name, run)))

        return _text_file(key, f"Run {run}'s {what}", name, write)

    yield model_file("y", "program, as a Python module", "program.py", lambda model: model.python)
    if definition.has_real_numbers:
        yield model_file("o", "formula, for SymPy", "formula.txt", formula_text)
        yield model_file("l", "formula, as LaTeX", "formula.tex", latex_paragraph)


def _run_in_use(context: ActionContext, stored: StoredExperiment) -> int:
    """The selected run or, outside the Runs view, that with the least training error."""
    return context.dashboard.row.run if context.dashboard.view == "Runs" else stored.fittest_run


def _has_regression(context: ActionContext) -> bool:
    stored = context.session.experiments.values()
    return any(each.settings.problem.definition.has_real_numbers for each in stored)


async def _predict(context: ActionContext) -> None:
    stored = context.selected
    model = best_model(context.session, stored.name, _run_in_use(context, stored))
    hint = f"A table of new rows, for run {model.run} of {stored.name} to predict {model.target}."
    files = sorted(map(str, Path().glob("*.[ct]sv")))
    if path := await context.ask(Prompt("Predict", hint, "", parse_path, files)):
        inputs = await in_background(lambda: read_inputs(model, path))
        with prefix_errors(path):
            predictions = await in_background(lambda: model.predict(inputs))
        label = f"Save {count(len(predictions), 'prediction')}"
        if missing := count_missing(inputs):
            label += f", with medians for {count(missing, 'gap')}"
        export = _text_file("", label, "predictions.csv", partial(write_predictions, predictions))
        await export_one_of(context.app, "Predict", [export])


def _text_file(key: str, label: str, name: str, write: Callable[[TextIO], None]) -> Export:
    return Export(key, label, name, (Path(name).suffix,), partial(save_text, write))


async def _export(context: ActionContext) -> None:
    words = context.dashboard.options.filter
    title = f"Export: only what matches {words}" if words else "Export"
    await export_one_of(context.app, title, list(_exports(context)))


ACTIONS = [
    Action("e", "Export", "Save a table, a figure, the data or a study", _export, in_footer=VIEWS),
    Action(
        "F",
        "Predict",
        "Predict the rows of a file, with the chosen or the fittest run",
        _predict,
        in_footer=("Runs",),
        when=_has_regression,
    ),
]
