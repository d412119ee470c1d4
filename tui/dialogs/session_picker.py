"""The file dialog for opening a saved session."""

from textual import on
from textual_fspicker import FileOpen, Filters
from textual_fspicker.parts import DirectoryNavigation

from sessions.storage import SUFFIX


class SessionPicker(FileOpen):
    """A file picker that lists only session files, and opens one as soon as it is selected."""

    def __init__(self) -> None:
        super().__init__(filters=Filters(("Sessions", lambda path: path.suffix == SUFFIX)))

    @on(DirectoryNavigation.Selected)
    def _open_at_once(self, event: DirectoryNavigation.Selected) -> None:
        event.prevent_default()
        self.dismiss(event.path)
