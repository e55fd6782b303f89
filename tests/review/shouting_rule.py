"""A rule that no front has heard of."""

import re

from citelsp.prose.sentence import Span
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Rule


def check(draft):
    for word in re.finditer(r"\bVERY\b", draft.source):
        sentence = draft.sentences[draft.document.sentence_at(word.start())]
        yield Diagnostic(RULE, draft.path, Span(*word.span()), f"{word[0]} is shouted.", sentence)


def fixes(found, draft):
    return [Fix("Lower the voice", (Edit(draft.path, *found.span, "very"),), safe=True)]


RULE = Rule(code="shouting", title="Shouting", noun="shout", advice="Write it small.", check=check, fixes=fixes)
