"""Everything that a key does in an open session."""

from tui.actions import analyses, bringing, editing, exporting, running, viewing
from tui.actions.bench import Action, Bench

ACTIONS = [
    *running.ACTIONS,
    *bringing.ACTIONS,
    *editing.ACTIONS,
    *viewing.ACTIONS,
    *analyses.ACTIONS,
    *exporting.ACTIONS,
    Action("T", "Theme", "Switch between light and dark", lambda it: it.app.action_toggle_dark()),
]


def available(action: Action, bench: Bench) -> bool:
    return (not action.views or bench.board.view in action.views) and action.when(bench)
