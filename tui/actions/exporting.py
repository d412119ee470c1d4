"""What can be taken out of a session."""

from collections.abc import Iterator
from functools import partial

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
    session, page, state = context.session, context.dashboard.page, context.dashboard.state()
    if not (shown := list(state.shown.values())):
        raise InputError("There is nothing to export yet.")
    stem = context.dashboard.pane.name.lower().replace(" ", "-")
    if page.document:
        yield Export.of_document("t", "This table", stem, page.document)
    if make := page.plot:
        yield Export.of_plot("f", "This plot, as a figure", stem, make)
        caption = lambda: Document.of_words("caption", make().caption)  # noqa: E731
        yield Export.of_document("c", "This plot's caption", f"{stem}-caption", caption)
    methods = partial(methods_document, state.scope(list(state.shown)))
    yield Export.of_document("m", "A methods section", "methods", methods)
    for key, label, name, write in (
        ("r", "A row for each run", "runs.csv", partial(write_runs, shown)),
        (
            "p",
            "A row for each generation of each run",
            "generations.csv",
            partial(write_generations, session, shown),
        ),
        (
            "s",
            "A study file, to repeat these experiments",
            "study.toml",
            lambda it: it.write(study_text(session.experiments, state.shown)),
        ),
    ):
        yield Export(key, label, name, (f".{name.split('.')[1]}",), partial(save_text, write))
    log = lambda path, _: save_folder(ioh_files(session, shown), path)  # noqa: E731
    yield Export("i", "A folder for IOHanalyzer or iohinspector", "ioh-log", (), log)


async def _export(context: ActionContext) -> None:
    scope = (
        f"Export: only what matches {words}"
        if (words := context.dashboard.choices.filter)
        else "Export"
    )
    await export_one_of(context.app, scope, list(_exports(context)))


ACTIONS = [
    Action("e", "Export", "Save a table, a figure, the data or a study", _export, in_footer=VIEWS)
]
