from typer.testing import CliRunner

from tui.cli.main import commands

SESSION = "s.gpsession"


def gptui(command, *arguments, status=0):
    """Run a command on the session. Return its output or, if it is to fail, its message."""
    result = CliRunner().invoke(commands, [command, SESSION, *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout
