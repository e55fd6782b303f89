"""A file for each kind of finding."""

from citelsp.review.rules import (
    citation_mismatch,
    citation_needed,
    citation_typed,
    citation_undefined,
    citation_unfinished,
    quotation_unsourced,
    reference_duplicate,
    reference_incomplete,
    reference_unused,
)

RULES = [
    citation_needed.RULE,
    citation_unfinished.RULE,
    citation_undefined.RULE,
    citation_typed.RULE,
    citation_mismatch.RULE,
    reference_duplicate.RULE,
    reference_incomplete.RULE,
    reference_unused.RULE,
    quotation_unsourced.RULE,
]
