"""A module for each request or group of commands."""
