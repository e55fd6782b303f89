- id: citelsp
  name: citelsp
  description: Report missing and unfinished citations in LaTeX, Markdown, Typst, Word and notebooks.
  entry: citelsp check
  language: python
  files: (?i)\.(tex|ltx|latex|rnw|rtex|md|markdown|mdown|mkd|qmd|rmd|typ|docx|ipynb)$
  # `check` reads any file that it is given, so it gets the repository's folder, where it leaves out
  # the README and whatever ignoreFiles names. Unchanged sentences come from the cache.
  pass_filenames: false
  require_serial: true
