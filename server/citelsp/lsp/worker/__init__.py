"""Checking files in the background, and telling the editor of the results."""
