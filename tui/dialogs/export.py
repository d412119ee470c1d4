"""Asking what to export and where. A file is replaced only if the user says so."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from textual.app import App

from gpengine import InputError
from sessions.exports import files
from sessions.formats.document import Document
from sessions.plots.model import Plot
from tui.dialogs.questions import Choice, Prompt
from tui.framework.background import in_background
from tui.system.paths import shortened, typed_path


class Export(NamedTuple):
    key: str
    label: str
    name: str
    suffixes: Sequence[str]  # A folder has none.
    save: Callable[[Path, bool], None]  # Given whether it may replace a file.

    @classmethod
    def of_document(cls, key: str, label: str, stem: str, make: Callable[[], Document]) -> Export:
        suffixes = list(files.DOCUMENT_SUFFIXES)
        return cls(
            key, label, stem + suffixes[0], suffixes, lambda *it: files.save_document(make(), *it)
        )

    @classmethod
    def of_plot(cls, key: str, label: str, stem: str, make: Callable[[], Plot]) -> Export:
        suffixes = files.PLOT_SUFFIXES
        return cls(
            key, label, stem + suffixes[0], suffixes, lambda *it: files.save_plot(make(), *it)
        )

    def place(self, typed: str) -> Path:
        path = typed_path(typed)
        if self.suffixes:
            files.check_suffix(path, self.suffixes)
        elif path.exists():
            raise ValueError(f"{path} already exists. Name a new folder.")
        return path


async def export_one_of(app: App[Any], title: str, exports: Sequence[Export]) -> None:
    labels = [f"{it.key}  {it.label:<43}{' '.join(it.suffixes)}" for it in exports]
    choice = Choice(title, labels, 0, [each.key for each in exports])
    if (index := 0 if len(exports) == 1 else await app.push_screen_wait(choice)) is None:
        return
    export = exports[index]
    hint = "A name for it."
    hint += f" The ending picks the format: {' '.join(export.suffixes)}" * (
        len(export.suffixes) > 1
    )
    if not (
        path := await app.push_screen_wait(Prompt(export.label, hint, export.name, export.place))
    ):
        return
    replace = path.exists()
    question = Choice(f"{path.name} exists", ["n  Keep it", "y  Replace it"], 0, "ny")
    if replace and not await app.push_screen_wait(question):
        return
    try:
        await in_background(lambda: export.save(path, replace))
    except InputError as error:
        app.notify(f"Not saved: {error}.", severity="error", markup=False)
    else:
        app.notify(f"Saved {shortened(path)}", markup=False)
