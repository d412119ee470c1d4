"""The `gptui` command line and its subcommands."""
