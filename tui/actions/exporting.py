"""The export action, and its menu of tables, figures and data files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from gpengine import InputError
from sessions.exports.files import save_folder, save_text
from sessions.exports.generations import write_generations
from sessions.exports.ioh_log import ioh_files
from sessions.exports.runs import write_runs
from sessions.exports.study_file import study_text
from sessions.formats.document import Document
from sessions.reports.methods import methods_document
from tui.actions.context import Action, ActionContext
from tui.dialogs.export import Export, export_one_of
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


def _text_file(key: str, label: str, name: str, write: Callable[[TextIO], None]) -> Export:
    return Export(key, label, name, (Path(name).suffix,), partial(save_text, write))


async def _export(context: ActionContext) -> None:
    words = context.dashboard.options.filter
    title = f"Export: only what matches {words}" if words else "Export"
    await export_one_of(context.app, title, list(_exports(context)))


ACTIONS = [
    Action("e", "Export", "Save a table, a figure, the data or a study", _export, in_footer=VIEWS)
]
