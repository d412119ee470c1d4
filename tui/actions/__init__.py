"""Everything that a key does in an open session."""

from tui.actions import analyses, editing, exporting, running, viewing
from tui.actions import importing as bringing
from tui.actions.context import Action, ActionContext

ACTIONS = [
    *running.ACTIONS,
    *bringing.ACTIONS,
    *editing.ACTIONS,
    *viewing.ACTIONS,
    *analyses.ACTIONS,
    *exporting.ACTIONS,
    Action("T", "Theme", "Switch between light and dark", lambda it: it.app.action_toggle_dark()),
]


def available(action: Action, context: ActionContext) -> bool:
    return (not action.views or context.dashboard.view in action.views) and action.when(context)
