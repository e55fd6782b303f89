"""A new entry, in the format and the layout of the file that it goes into."""
