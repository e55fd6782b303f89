"""A module for each command. Each has `run(arguments) -> int`, and is imported only when it is asked for."""
