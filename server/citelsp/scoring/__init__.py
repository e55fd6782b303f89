"""Measures of how well citations are predicted."""
