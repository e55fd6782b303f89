"""A sentence and a bibliography become ranked keys."""
