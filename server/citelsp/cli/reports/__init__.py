"""What `check` found, and a module for each format that it is written in."""
