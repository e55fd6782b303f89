"""Joins prose, project, predict and suggest: a document becomes findings."""
