"""What surrounds a file: its root, includes, macros, bibliography, citation style and settings."""
