"""A file for each kind of finding."""

from citelsp.review.rules import citation_needed, citation_unfinished

RULES = [citation_needed.RULE, citation_unfinished.RULE]
