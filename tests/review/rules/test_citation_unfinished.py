import pytest

from citelsp.prose.reminders import asks_for_citation, is_placeholder_key, reminders_in
from citelsp.review.suggestions import candidates
from tests.review.rules.papers import PLAIN, Paper, entry

BIB = entry("kuriyan2019", "Kuriyan, John", 2019, "Molecules") + entry("reed2001", "Reed, Ann", 2001, "Reeds in rivers")


def paper(folder, body, name="a.tex", **more):
    return Paper(folder, "citation-unfinished", body, more.pop("bib", BIB), name, **more)


@pytest.mark.parametrize(
    "reminder",
    """(ref)|(REF)|(refs)|(references)|(cite?)|(cite Kuriyan)|(cite Smith 2019 and others)|[CITE]|[CITATIONS?]|[?]|[??]
    |[citation needed]|[ref]|(need ref)|(add citation)|(TODO: cite)|(ref Kuriyan)|(REF: the 2019 review)|(source?)
    |[refs needed]|CITE|CITATION NEEDED|(citation)|(see REF)|[ref, ref]|[JS: needs a reference]""".replace(
        "\n    ", ""
    ).split("|"),
)
def test_reminders_in_the_text(reminder):
    text = f"Reeds filter water {reminder}, we think."
    assert [text[start:end] for start, end in reminders_in(text)] == [reminder]


@pytest.mark.parametrize(
    "text",
    [
        *("as in (ref. 12)", "(refs. 3, 4)", "the reference genome", "(reference genome)", "(references therein)"),
        *("the Research Excellence Framework (REF)", "odds of 1.00 (ref)", "White (reference) and Black", "f(ref)"),
        *("(cited in Smith)", "(citation counts)", "(source: World Bank)", "an emitter (source)", "(ref S1)", "(?)"),
        *(
            "a reference sentence (Ref)",
            "CITE-seq",
            "(add ref to Section 3)",
            "(needs a reference frame)",
            "(cite as Smith)",
            "(see references)",
        ),
    ],
)
def test_other_text_is_no_reminder(text):
    assert not list(reminders_in(text))


@pytest.mark.parametrize(
    ("remark", "in_note", "in_comment"),
    [
        *((text, True, True) for text in ("TODO cite", "need refs", "cite Kuriyan", "add citation", "ref?", "cite")),
        *((text, True, True) for text in ("TODO(ann): add a reference for this", "FIXME: ref", "citation needed")),
        *((text, True, False) for text in ("References", "reference for the bound", "Too long, and needs a source")),
        *((text, False, False) for text in ("shorten this", "TODO: fix references", "add ref to Section 2", "")),
        *((text, False, False) for text in ("TODO do not cite this", "Source: World Bank", "ref: https://a.org/b")),
        ("We need a reference frame in which the river rests.", False, False),
        (r"TODO: cite the paper on \emph{moss}", True, True),
        ("Add ref to the proof and eqn 4", False, False),
        (r"Old prose \todo{add citation}", False, False),
    ],
)
def test_comments_must_ask_more_plainly_than_notes(remark, in_note, in_comment):
    assert (asks_for_citation(remark, False), asks_for_citation(remark, True)) == (in_note, in_comment)


def test_placeholder_keys():
    assert all(map(is_placeholder_key, ["ref", "REF", "citeme", "citation-needed", "TODO:Kuriyan", "???", "add ref"]))
    assert not any(map(is_placeholder_key, ["ref12", "ref-smith", "cite:smith", "todorov2012", "xu", "tkachenko"]))


@pytest.mark.parametrize(
    ("name", "before", "underlined", "after"),
    [
        ("a.tex", "Reeds filter water (ref). So on.", "(ref)", r"Reeds filter water~\citep{}. So on."),
        ("a.tex", "Reeds filter water. (cite?) So on.", "(cite?)", r"Reeds filter water~\citep{}. So on."),
        ("a.tex", r"Reeds \textbf{[CITE]} filter water.", r"\textbf{[CITE]}", r"Reeds~\citep{} filter water."),
        ("a.tex", "It is shown by\n(ref) in peat.", "(ref)", "It is shown by\n\\citep{} in peat."),
        ("a.tex", r"Reeds\todo{add citation} filter it.", r"\todo{add citation}", r"Reeds~\citep{} filter it."),
        ("a.tex", r"Reeds filter water. \todo[inline]{cite}", r"\todo[inline]{cite}", r"Reeds filter water~\citep{}."),
        ("a.tex", r"Reeds filter it \textcolor{red}{cite}.", r"\textcolor{red}{cite}", r"Reeds filter it~\citep{}."),
        ("a.tex", r"Reeds filter it\citationneeded.", r"\citationneeded", r"Reeds filter it~\citep{}."),
        ("a.tex", "Reeds filter it. % TODO cite\nSo on.", "% TODO cite", "Reeds filter it~\\citep{}.\nSo on."),
        ("a.tex", "Reeds do it.\r\n% TODO cite\r\nSo on.", "% TODO cite", "Reeds do it~\\citep{}.\r\nSo on."),
        ("a.tex", "So on.\n\n% need refs\nReeds do it.", "% need refs", "So on.\n\nReeds do it~\\citep{}."),
        ("a.tex", r"Reeds filter water \citet{citeme}.", r"\citet{citeme}", r"Reeds filter water \citet{}."),
        ("a.tex", r"Reeds do.\footnote{Add citation}", "Add citation", r"Reeds do.\footnote{\citep{}}"),
        ("a.tex", r"Reeds do.\footnote{ref?}", "ref?", r"Reeds do.\footnote{\citep{}}"),
        ("a.tex", r"Reeds filter it (\todo{cite}) well.", r"\todo{cite}", r"Reeds filter it~\citep{} well."),
        ("a.md", r"Reeds filter water \[CITE\].", r"\[CITE\]", "Reeds filter water [@]."),
        ("a.md", "Reeds filter water [citation needed].", "[citation needed]", "Reeds filter water [@]."),
        ("a.md", r"Reeds filter water **\[?\]**.", r"**\[?\]**", "Reeds filter water [@]."),
        (
            "a.md",
            "Reeds filter water. <!-- need refs --> So on.",
            "<!-- need refs -->",
            "Reeds filter water [@]. So on.",
        ),
        (
            "a.md",
            "Reeds do it.\n\n<!-- TODO: cite -->\n\nSo on.",
            "<!-- TODO: cite -->",
            "Reeds do it [@].\n\n\nSo on.",
        ),
        ("a.md", "| a | b |\n|---|---|\n| Reeds [CITE] | 3 |", "[CITE]", "| a | b |\n|---|---|\n| Reeds [@] | 3 |"),
    ],
)
def test_the_fix_replaces_the_reminder(tmp_path, name, before, underlined, after):
    draft = paper(tmp_path, before, name)
    assert draft.underlined == [underlined]
    (empty,) = (fix for fix in draft.fixes if fix.key is None)
    assert draft.after(empty) == after
    edit = empty.edits[0]
    assert (draft.draft.source[: edit.start] + edit.text[: empty.cursor]).endswith(("{", "@"))


def test_a_reminder_is_listed_at_its_first_character_and_its_sentence_is_not_judged(tmp_path):
    draft = paper(tmp_path, "Reeds filter water.\n% TODO cite Kuriyan\nSedges do so too (ref). Moss holds rain.")
    assert [one.offset for one in draft.found] == [draft.draft.source.index(text) for text in ("%", "(ref)")]
    assert "Kuriyan" in draft.found[0].places[0].hint
    assert draft.draft.texts() == ["Moss holds rain."]


def test_superscripts_go_after_the_stop(tmp_path):
    draft = paper(tmp_path, "Reeds filter water (ref). So on.", preamble=r"\usepackage[super]{cite}" + PLAIN)
    assert draft.after(draft.fixes[-1]) == r"Reeds filter water.\cite{} So on."


def test_placeholders_teach_nothing_about_the_style(tmp_path):
    body = r"Reeds filter water \cite{ref}. So do sedges \cite{citeme}. Moss holds rain~\citep{reed2001}."
    assert paper(tmp_path, body).draft.style.citation() == r"~\citep{}"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tex", r"Reeds filter water\todo{shorten this} (ref.~\citenum{reed2001}) and (\texttt{ref}) too."),
        ("a.tex", "\\begin{tabular}{ll} Male & (ref) \\\\ \\end{tabular}"),
        ("a.tex", "% citelsp: off\nReeds filter water (ref). % TODO cite\n"),
        ("a.md", "Reeds filter water ([ref](https://example.org)) and `[CITE]` too."),
    ],
)
def test_what_only_looks_like_a_reminder(tmp_path, name, body):
    assert paper(tmp_path, body, name).found == []


def test_a_key_that_the_bibliography_has_is_no_placeholder(tmp_path):
    assert paper(tmp_path, r"Reeds filter water~\citep{ref}.", bib=entry("ref", "Reed, Ann", 2001)).found == []


def test_each_reminder_is_ranked_by_its_own_words_and_dismissed_alone(tmp_path):
    draft = paper(tmp_path, r"Reeds filter rivers (ref), as cells do\todo{cite Kuriyan}.")
    assert [candidates(draft.draft, found.places[0])[0].key for found in draft.found] == ["reed2001", "kuriyan2019"]
    assert len({found.identity for found in draft.found}) == 2
