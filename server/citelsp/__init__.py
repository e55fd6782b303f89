"""Find missing citations in LaTeX and Markdown."""
