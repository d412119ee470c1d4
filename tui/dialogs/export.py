"""The dialogs that ask what to export and where. A file is replaced only if the user agrees."""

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
from tui.system.paths import parse_path, short_path


class Export(NamedTuple):
    """One entry of the export menu: something that can be saved, and how to save it."""

    key: str
    label: str
    suggested_name: str
    suffixes: Sequence[str]  # A folder has none.
    save: Callable[[Path, bool], None]  # Takes the path, and whether it may replace a file.

    @classmethod
    def of_document(cls, key: str, label: str, stem: str, make: Callable[[], Document]) -> Export:
        def save(path: Path, replace: bool) -> None:
            files.save_document(make(), path, replace)

        suffixes = list(files.DOCUMENT_SUFFIXES)
        return cls(key, label, stem + suffixes[0], suffixes, save)

    @classmethod
    def of_plot(cls, key: str, label: str, stem: str, make: Callable[[], Plot]) -> Export:
        def save(path: Path, replace: bool) -> None:
            files.save_plot(make(), path, replace)

        suffixes = files.PLOT_SUFFIXES
        return cls(key, label, stem + suffixes[0], suffixes, save)

    def parse_destination(self, typed: str) -> Path:
        """The path for a typed name. Raises ValueError if this export cannot be saved there."""
        path = parse_path(typed)
        if self.suffixes:
            files.check_suffix(path, self.suffixes)
        elif path.exists():
            raise ValueError(f"{path} already exists. Name a new folder.")
        return path


async def export_one_of(app: App[Any], title: str, exports: Sequence[Export]) -> None:
    """Ask which of the exports to save and where, and save it."""
    export = await _ask_which(app, title, exports)
    if export is None:
        return
    path = await _ask_where(app, export)
    if path is None:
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
        app.notify(f"Saved {short_path(path)}", markup=False)


async def _ask_which(app: App[Any], title: str, exports: Sequence[Export]) -> Export | None:
    if len(exports) == 1:
        return exports[0]
    labels = [f"{export.key}  {export.label:<43}{' '.join(export.suffixes)}" for export in exports]
    keys = [export.key for export in exports]
    index = await app.push_screen_wait(Choice(title, labels, 0, keys))
    return None if index is None else exports[index]


async def _ask_where(app: App[Any], export: Export) -> Path | None:
    hint = "A name for it."
    if len(export.suffixes) > 1:
        hint += f" The ending picks the format: {' '.join(export.suffixes)}"
    prompt = Prompt(export.label, hint, export.suggested_name, export.parse_destination)
    return await app.push_screen_wait(prompt)
