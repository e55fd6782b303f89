"""Reading bibliographies: BibTeX and biblatex, CSL JSON and YAML, and `thebibliography` items."""
