"""Runs the `gptui` command for `python -m tui`."""

from tui.cli.main import main

main()
