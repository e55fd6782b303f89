"""The format-independent half of `prose`, driven through a toy markup.

`<c>` is a citation, `<t>` a narrative one, `<n>` a cited footnote, `$` maths, `#` displayed maths that ends in a full
stop, `~` a tie, `{...}` emphasis and `«...»` a link.
"""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citelsp.prose.paragraph import MATHS, NO_BREAK, ParagraphBuilder
from citelsp.prose.placement import place_after
from citelsp.prose.sentence import Citation, Sentence, Span


def sentences(source):
    paragraph, opened = ParagraphBuilder(), []
    for match in re.finditer(r"<[ctn]>|[^<$#~{}«»]+|.", source):
        piece, (start, end) = match[0], match.span()
        if piece in ("<c>", "<t>"):
            paragraph.citation(Citation(start, end, ("key",), "cite", Span(start, end), narrative=piece == "<t>"))
        elif piece == "<n>":
            paragraph.footnote(start, end, cited=True)
        elif piece == "$":
            paragraph.symbol(MATHS, start, end)
        elif piece == "#":
            paragraph.display(start, end, ".")
        elif piece == "~":
            paragraph.atom(NO_BREAK, start, end)
        elif piece in "{«":
            opened.append(start)
        elif piece in "}»":
            if opened:
                paragraph.group(opened.pop(), end, "style" if piece == "}" else "sealed")
        else:
            paragraph.text(piece, start)
    return [Sentence(wording) for wording in paragraph.finish()]


@pytest.mark.parametrize(
    "marked",
    [
        "Rye is hardy.| Oats are not.",
        "Lee et al. grew yeast, e.g. S. pombe, for 2.5 days.| It died.",
        "See Fig. 3 and Eq. (4) for this.| It holds.",
        "It was shown by Lee et al.| The rest followed.",
        "We tried rye, oats, etc. and gave up.",
        "It lacks vitamin D.| This matters.",
        "It was named by J. R. Smith in the U.S. Midwest.",
        "The bound is $.| Proofs follow.",
        "It is given by #| Proofs follow.",
        "Is it hard?| Yes (very!) and slow.",
        "They called it “noise.”| Few agreed.",
        "The gene is silent.| mRNA levels fall.",
        "this draft lacks capitals.| so does this",
        "It rusts.<c>| Tin does not.",
        "It rusts. <c>, <c>| Tin does not.",
        "It rusts.[12]| Tin does not.",
        "It rusts.<n>| Tin does not.",
        "It rusts.| <c> showed why.",
        "It rusts. (Lee et al. 2020; Kim, 2001, p. 4)| Tin does not.",
        "It rusts.| (Lee et al. 2020) showed why.",
        "It rusts.| (We saw it in May 2020.)| Tin does not.",
        "It rusts.| <t> Bayesian model shows why.",
        "Lee et al. <c> showed why.",
        "It is in Tbl.~Two as well.",
        "1. Rye is hardy.",
        "(a) A step~<c>.| (b) Three paths.",
        "(a) A step.| (b) Three paths.",
        "See Appendix B.| Patients were few.",
        "It binds factor H~<c>.| Patients were few.",
        "Read «the guide. Then stop» today.",
        "The answer is no.| Few agreed.",
    ],
)
def test_sentences_end_at_the_bars(marked):
    source = marked.replace("|", "")
    assert [source[s.start : s.end] for s in sentences(source)] == marked.split("| ")


@pytest.mark.parametrize(
    ("source", "text", "word"),
    [
        ("Iron rusts~<c>.", "Iron rusts.", 1),
        ("Iron <c>, <c> and tin rust.", "Iron and tin rust.", 0),
        ("Iron rusts (see, e.g., <t>; <t>, p. 4).", "Iron rusts.", 1),
        ("Iron rusts (Figure 2; <c>) fast.", "Iron rusts (Figure 2) fast.", 3),
        ("Iron rusts (<c>; Figure 2).", "Iron rusts (Figure 2).", 2),
        ("When wet,<c> iron rusts.", "When wet, iron rusts.", 1),
        ("Iron rusts.<c>", "Iron rusts.", 1),
        ("Iron rusts, <c>.", "Iron rusts.", 1),
        ("An Adam <c>-based method.", "An Adam-based method.", 1),
        ("Iron<c>rusts .", "Iron rusts.", 0),
        ("It goes as follows~<c>.", "It goes as follows.", 3),
        ("Iron, tin and so on <c>.", "Iron, tin and so on.", 4),
        ("Iron has both <c>, we think.", "Iron has both, we think.", 2),
        ("Iron rusts, for example <c>.", "Iron rusts, for example.", 3),
        ("It lacks vitamin A <c>.", "It lacks vitamin A.", 3),
    ],
)
def test_an_aside_leaves_no_trace(source, text, word):
    (sentence,) = sentences(source)
    assert (sentence.text, sentence.citations[0].word, sentence.citations[0].grammatical) == (text, word, False)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("As shown in <c>, iron rusts.", "As shown in Author, iron rusts."),
        ("<c> showed it.", "Author showed it."),
        ("Both <c> and Lee showed it.", "Both Author and Lee showed it."),
        ("See for example <c>.", "See for example Author."),
        ("Recently, <c> showed it.", "Recently, Author showed it."),
        ("We thank <t> here.", "We thank Author here."),
        ("It is in Ref.~<c>.", "It is in Ref. Author."),
        ("Lee et al.~<c> showed it.", "Lee et al. showed it."),
    ],
)
def test_a_citation_that_the_grammar_needs_is_marked(source, text):
    (sentence,) = sentences(source)
    assert (sentence.text, sentence.citations[0].grammatical) == (text, True)


@pytest.mark.parametrize(
    ("source", "cited"),
    [
        ("Iron rusts [12].", True),
        ("Iron rusts [3, 5–7].", True),
        ("Iron rusts (Lee et al., 2020).", True),
        ("Iron rusts (see van Dam & Öz 1999a; Lee, 2001, p. 4).", True),
        ("Iron rusts (“A Guide to Rust,” 2020).", True),
        ("We asked it (“Does iron rust?”).", False),
        ("Lee and Kim (2020) showed it.", True),
        ("Iron<n> rusts.", True),
        ("Scores lie in [0, 1].", False),
        ("Scores lie in the range [1, 10].", False),
        ("We sampled it (March 2020).", False),
        ("We sampled it (n = 2000).", False),
        ("It is [$] here.", False),
    ],
)
def test_typed_citations_and_cited_footnotes_count(source, cited):
    assert [sentence.cited for sentence in sentences(source)] == [cited]


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("Iron rusts^.", 1),
        ("We use distillation (KD)^, often.", 3),
        ("We use {deep belief nets}^, often.", 2),
        ("We use {deep belief}-based^ nets.", 2),
        ("{We use nets^ here. They work.}", 2),
        ("«We use nets here.»^", 2),
        ("It was Lee et al.^, we think.", 4),
        ("They call it “noise”^.", 3),
        ("(Iron rusts^.)", 1),
        ("It is given by^ #", 4),
        ("Iron^ – not tin – rusts.", 1),
    ],
)
def test_a_citation_goes_at_the_caret(marked, word):
    assert place_after(sentences(marked.replace("^", ""))[0], word).insert_at == marked.index("^")


def test_decomposed_accents_read_as_composed_ones():
    (sentence,) = sentences("We met at the cafe\u0301.")
    assert (sentence.text, place_after(sentence, 4).insert_at) == (
        "We met at the café.",
        len("We met at the cafe\u0301"),
    )


def test_a_superscript_goes_after_the_punctuation():
    assert place_after(sentences("Iron {rusts}.")[0], 1).after_punctuation == len("Iron {rusts}.")


PIECES = [*"$#~{}«»()[].,;!? \n\u00a0\ue000\U000f0001", "<c>", "<t>", "<n>", "iron", "The", "al", "[1]", " ", " "]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_paragraph_gives_tidy_text_and_offsets_in_the_source(source):
    found = sentences(source)
    assert sum(c.command == "cite" for s in found for c in s.citations) == len(re.findall("<[ct]>", source))
    for sentence in found:
        assert sentence.text == " ".join(sentence.text.split())
        assert 0 <= sentence.start < sentence.end <= len(source)
        for word in range(len(sentence.text.split())):
            place = place_after(sentence, word)
            assert sentence.start <= place.word.start < place.word.end <= place.insert_at <= sentence.end
