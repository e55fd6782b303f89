"""The languages that manuscripts are written in: a folder for each, and a line in `registry`."""
