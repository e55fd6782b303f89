import pytest

from citelsp.errors import CitelspError
from citelsp.project.workspace import Workspace
from citelsp.review import Span
from citelsp.review.draft import prepare
from citelsp.review.lookups import spots

LINK = "https://doi.org/10.5555/a"


def draft_of(folder, name, text):
    return prepare(Workspace(folders=(folder,)).with_buffer(folder / name, text), folder / name)


def cited(spot, draft):
    text = draft.source
    for _, start, end, new in sorted(spot.citing(draft, "k"), reverse=True):
        text = text[:start] + new + text[end:]
    return text


@pytest.mark.parametrize(
    ("name", "typed", "after"),
    [
        ("a.tex", f"Tides turn {LINK}.", "Tides turn~\\cite{k}."),
        ("a.tex", f"Tides turn (\\url{{{LINK}}}), we hear.", "Tides turn~\\cite{k}, we hear."),
        ("a.tex", f"Tides turn \\href{{{LINK}}}{{doi:10.5555/a}}.", "Tides turn~\\cite{k}."),
        ("a.tex", f"We use \\href{{{LINK}}}{{Kestrel}} here.", f"We use \\href{{{LINK}}}{{Kestrel}}~\\cite{{k}} here."),
        ("a.tex", "Tides turn \\citep[p.~2]{x,10.5555/a\\_1}.", "Tides turn \\citep[p.~2]{x,k}."),
        ("a.tex", "Tides turn \\cite{2101.00001}.", "Tides turn \\cite{k}."),
        ("a.tex", f"Tides turn. % {LINK}", f"Tides turn. % {LINK}"),
        ("a.tex", "Tides turn \\todo{cite 10.5555/a}.", "Tides turn~\\cite{k}."),
        ("a.typ", f"Tides turn {LINK}.", "Tides turn @k."),
        ("a.typ", f'Tides turn (#link("{LINK}")).', "Tides turn @k."),
        ("a.typ", "Tides turn @arxiv:2101.00001.", "Tides turn @k."),
        ("a.typ", "Tides turn @10.5555/a.", "Tides turn @k."),
        ("a.typ", "Tides turn #cite(<2101.00001>).", "Tides turn #cite(<k>)."),
        ("a.typ", 'Tides turn #cite(label("10.5555/a")).', 'Tides turn #cite(label("k")).'),
        ("a.md", "Tides turn {cite:p}`x,10.5555/a`.", "Tides turn {cite:p}`x,k`."),
        ("a.md", "Tides turn [](doi:10.5555/a).", "Tides turn [@k]."),
        ("a.md", f"Tides turn <{LINK}>.", "Tides turn [@k]."),
        ("a.md", f"Tides turn ([{LINK}]({LINK})).", "Tides turn [@k]."),
        ("a.md", f"We use [Kestrel]({LINK}) here.", f"We use [Kestrel]({LINK}) [@k] here."),
        ("a.md", "Tides turn [PMID: 4242].", "Tides turn [@k]."),
        ("a.md", "Tides turn [@x; @doi:10.5555/a, p. 2].", "Tides turn [@x; @k, p. 2]."),
        ("a.md", "Tides turn [@{10.5555/a(1)}].", "Tides turn [@k]."),
        ("a.md", f"Tides turn [@{LINK}].", "Tides turn [@k]."),
    ],
)
def test_an_identifier_becomes_a_citation(tmp_path, name, typed, after):
    draft = draft_of(tmp_path, name, typed)
    found = spots.identifier_at(draft, Span(0, len(typed)))
    assert cited(spots.at_identifier(draft, found.identifier, found.start), draft) == after


def test_a_spot_follows_what_is_typed_meanwhile(tmp_path):
    spot = spots.at_cursor(draft_of(tmp_path, "a.md", "Tides turn."), 8)
    assert cited(spot, draft_of(tmp_path, "a.md", "All tides turn.")) == "All tides turn [@k]."
    assert cited(spot, draft_of(tmp_path, "a.md", "Tides turn. So.")) == "Tides turn [@k]. So."
    with pytest.raises(CitelspError, match="has changed"):
        cited(spot, draft_of(tmp_path, "a.md", "Tides rise."))
