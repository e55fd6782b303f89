"""Private-use characters that hold the place of markup while a paragraph is cut into sentences."""

NO_BREAK = "\u00a0"  # a space at which the author says that no sentence ends
OPAQUE = "\ue000"  # ends a word that stands for maths or code
FOOTNOTE = "\ue001"
CITED_FOOTNOTE = "\ue002"
RAISED = "\ue003"  # before superscript numbers, which may be a power or a citation
FIRST_CITATION = 0xF0000  # a paragraph's nth citation is this code point plus n
MOST_CITATIONS = 0x1FFFE

CITATION = "[\U000f0000-\U0010fffd]"
NOTE = f"[{FOOTNOTE}{CITED_FOOTNOTE}]"
ANY_MARK = f"[{OPAQUE}-{RAISED}\U000f0000-\U0010fffd]"
