"""A base app that survives errors in its screens, and gives no work to a closed screen.

Textual has no public hook for either, so this is the one module that overrides its private methods.
"""

import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from textual import events, messages
from textual.app import App, ComposeResult
from textual.await_remove import AwaitRemove
from textual.dom import DOMNode
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import OptionList
from textual.worker import WorkerFailed

from tui.framework.error_log import log_error
from tui.system.paths import short_path

ERROR_SECONDS = 15
LONGEST_SUMMARY = 200
# What a widget must still be sent while it is being removed. Others may be waiting for a callback.
CLOSING_MESSAGES = (messages.Prune, messages.CloseMessages, events.Unmount, events.Callback)


class GuardedApp(App[None]):
    """An app that reports an unexpected error in a notification and a log, and keeps running."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[BaseException] = []  # The first from each place in the code.
        self._error_notices: dict[str, str] = {}

    def report_error(self, error: BaseException) -> None:
        """Show an error and log it. One that repeats is logged once, and shown once at a time."""
        origin = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        if origin not in self._error_notices:
            self.errors.append(error)
            log = log_error(error)
            details = f"The details are in {short_path(log)}" if log else "It could not be logged."
            summary = f"{type(error).__name__}: {error}"[:LONGEST_SUMMARY]
            self._error_notices[origin] = f"{summary}\n{details}"
        notice = self._error_notices[origin]
        if all(shown.message != notice for shown in self._notifications):
            title = "Internal error"
            self.notify(notice, title=title, severity="error", timeout=ERROR_SECONDS, markup=False)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Report an error in the block, and go on after it."""
        try:
            yield
        except Exception as error:
            self.report_error(error)

    def _handle_exception(self, error: Exception) -> None:
        """Textual calls this to end the app, for errors in workers, timers and callbacks."""
        self.report_error(error.error if isinstance(error, WorkerFailed) else error)
        if not (self._is_mounted and self.is_running):  # There is no app to go on with.
            super()._handle_exception(error)

    async def _dispatch_message(self, message: Message) -> None:
        with self.reporting_errors():
            await super()._dispatch_message(message)

    def _prune(self, *nodes: Widget, parent: DOMNode | None = None) -> AwaitRemove:
        """Cancel the workers of widgets as soon as their removal begins.

        Textual waits until their children have gone, so a result could land on a missing child.
        """
        removal = super()._prune(*nodes, parent=parent)
        for worker in self.workers:
            if worker.node._pruning:
                worker.cancel()
        return removal

    def _register_child(self, parent: DOMNode, child: Widget, *args: Any, **kwargs: Any) -> None:
        """Guard each screen and widget, including those that libraries make.

        Left alone, a widget whose handler raises is removed, and one that cannot be composed,
        measured or drawn blanks its whole screen, along with the report of the error.
        """
        guards: dict[str, Callable[..., object]] = {
            "_dispatch_message": partial(self._guard_dispatch, child),
            "compose": self._guard_compose,
            "get_content_width": self._guard_measure,
            "get_content_height": self._guard_measure,
            "render_lines": self._guard_render,
        }
        for name, guard in guards.items():
            if name not in vars(child):
                setattr(child, name, partial(guard, getattr(child, name)))
        super()._register_child(parent, child, *args, **kwargs)

    async def _guard_dispatch(
        self, widget: Widget, dispatch: Callable[[Message], Awaitable[None]], message: Message
    ) -> None:
        # Once its removal begins, a widget mounts no more children, so its handlers could not work.
        is_closing = widget._pruning or self._exit or not self.is_running
        if not is_closing or isinstance(message, CLOSING_MESSAGES):
            with self.reporting_errors():
                await dispatch(message)

    def _guard_compose(self, compose: Callable[[], ComposeResult]) -> ComposeResult:
        with self.reporting_errors():
            yield from compose()

    def _guard_measure(self, measure: Callable[..., int], *args: Any, **kwargs: Any) -> int:
        with self.reporting_errors():
            return measure(*args, **kwargs)
        return 1

    def _guard_render(self, render: Callable[[Region], list[Strip]], crop: Region) -> list[Strip]:
        with self.reporting_errors():
            return render(crop)
        return [Strip.blank(crop.width, self.screen.rich_style)] * crop.height


def _only_with_room(move_page: Callable[..., None]) -> Callable[..., None]:
    """Textual fails on paging a list that has not been laid out, as in a burst of keys."""

    def move(options: OptionList, direction: int) -> None:
        if options.scrollable_content_region:
            move_page(options, direction)

    return move


# The command palette and the file picker make lists of their own, so a subclass would not do.
OptionList._move_page = _only_with_room(OptionList._move_page)  # type: ignore[method-assign]
