"""The Textual app and the `gptui` command."""
