"""The actions that keys perform in an open session, gathered in one table."""

from tui.actions import analyses, editing, exporting, importing, running, viewing
from tui.actions.context import Action, ActionContext

ACTIONS = [
    *running.ACTIONS,
    *importing.ACTIONS,
    *editing.ACTIONS,
    *viewing.ACTIONS,
    *analyses.ACTIONS,
    *exporting.ACTIONS,
    Action(
        "T",
        "Theme",
        "Switch between light and dark",
        lambda context: context.app.action_toggle_dark(),
    ),
]


def available(action: Action, context: ActionContext) -> bool:
    """Whether the action applies in the current view and the current state of the session."""
    is_in_view = not action.views or context.dashboard.view in action.views
    return is_in_view and action.when(context)
