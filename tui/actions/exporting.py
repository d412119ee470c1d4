"""What can be taken out of a session."""

from collections.abc import Iterator
from functools import partial

from gpengine import InputError
from sessions.exports.document import Document
from sessions.exports.files import save_folder, save_text
from sessions.exports.generations import write_generations
from sessions.exports.ioh_log import ioh_files
from sessions.exports.methods import methods_document
from sessions.exports.runs import write_runs
from sessions.exports.study_file import study_text
from tui.actions.bench import Action, Bench
from tui.export_dialog import Export, export_one_of
from tui.views import VIEWS


def _exports(bench: Bench) -> Iterator[Export]:
    session, page, scene = bench.session, bench.board.page, bench.board.scene()
    if not (shown := list(scene.shown.values())):
        raise InputError("There is nothing to export yet.")
    stem = bench.board.pane.name.lower().replace(" ", "-")
    if page.document:
        yield Export.of_document("t", "This table", stem, page.document)
    if make := page.plot:
        yield Export.of_plot("f", "This plot, as a figure", stem, make)
        caption = lambda: Document.of_words("caption", make().caption)  # noqa: E731
        yield Export.of_document("c", "This plot's caption", f"{stem}-caption", caption)
    methods = partial(methods_document, scene.subject(list(scene.shown)))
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
            lambda it: it.write(study_text(session.experiments, scene.shown)),
        ),
    ):
        yield Export(key, label, name, (f".{name.split('.')[1]}",), partial(save_text, write))
    log = lambda path, _: save_folder(ioh_files(session, shown), path)  # noqa: E731
    yield Export("i", "A folder for IOHanalyzer or iohinspector", "ioh-log", (), log)


async def _export(bench: Bench) -> None:
    scope = (
        f"Export: only what matches {words}" if (words := bench.board.choices.filter) else "Export"
    )
    await export_one_of(bench.app, scope, list(_exports(bench)))


ACTIONS = [
    Action("e", "Export", "Save a table, a figure, the data or a study", _export, in_footer=VIEWS)
]
