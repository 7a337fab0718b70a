"""A module for each subcommand. Each has a function `command`, which parses, calls and prints."""
