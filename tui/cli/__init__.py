"""The subcommands of `gptui`."""
