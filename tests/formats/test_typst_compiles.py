"""The real compiler takes every fix, and finds in the result the very citations that were meant."""

import json
import subprocess

import pytest

from citelsp.formats.typst import TYPST
from citelsp.review.check import diagnose
from citelsp.review.citing import citation_at, place_in
from citelsp.review.draft import prepare
from tests.project.layouts import lay_out

PREAMBLE = """#set heading(numbering: "1.")
#let ours = [Silt Net]
#let unit(number) = [#number.text m]
#let parencite(key) = cite(key)
#bibliography("refs.bib")
= Rivers <map>

"""
PARAGRAPHS = [
    "Rivers carry _very fine sand_, *mud*; and #emph[wet clay] (mostly) to the sea.",
    "_The whole sentence is set in italics._",
    "*The whole sentence is bold*, _and so is its end_",
    "_This one has no full stop_",
    "We use #ours;, #ours and #unit[12] with $x_1$, `code` and @map: all of them.",
    'See https://a.b/c, or #link("https://a.b")[this gauge here]; it says "so called" things...',
    "Weirs#footnote[They slow the river down.] hold silt--or clay-- and sand~too [sic].",
    "Silt settles // a comment\nwhere /* another */ the river slows \\ and $ a = b $ holds.",
    "- The first item has words\n  + and so has the second\n/ A long term here: and its meaning",
    "#figure(rect(), caption: [The caption has words too])",
    '#block(inset: 1pt)[Text #text(fill: red, "in a string") stands #smallcaps("Here"). It goes on.]',
    "#if true [The branch has some words.] else [The other has some too.]",
]
BIBLIOGRAPHY = """@article{reed2020, author={Reed, Ann}, title={Rivers Carry Silt}, year=2020,
  journal={Mud}, doi={10.5555/silt}}
@article{A&A/5, author={Lund, Bo}, title={Weirs Slow Rivers}, year=2019, journal={Mud}}
@article{twin, author={Reed, Ann}, title={Rivers Carry Silt}, year=2020, journal={Mud}, doi={10.5555/silt}}
"""


def cited(tool, folder, text):
    (folder / "fixed.typ").write_text(PREAMBLE + text, encoding="utf-8")
    command = [
        tool("typst"),
        "eval",
        "query(cite).map(one => str(one.key))",
        "--in",
        "fixed.typ",
        "--ignore-system-fonts",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def draft_of(workspace, folder, text):
    return prepare(workspace.with_buffer(folder / "a.typ", PREAMBLE + text), folder / "a.typ")


def applied(draft, edits):
    text = draft.source
    for _, start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text.removeprefix(PREAMBLE)


@pytest.mark.parametrize(
    ("style", "key"), [("@", "reed2020"), (".@", "reed2020"), ("~#cite(<>)", "reed2020"), ("@", "A&A/5")]
)
def test_a_citation_after_any_word(tmp_path, tool, style, key):
    workspace, fixed = lay_out(tmp_path, {"refs.bib": BIBLIOGRAPHY}, citationStyle=style), []
    for paragraph in PARAGRAPHS:
        draft = draft_of(workspace, tmp_path, paragraph)
        assert draft.wanted, paragraph
        for sentence in (
            draft.sentences[index] for index in draft.wanted if "other" not in draft.sentences[index].text
        ):
            for word in range(len(sentence.text.split())):
                fixed.append(applied(draft, [citation_at(draft, place_in(draft, sentence, word).insert_at, [key])]))
                assert [one.keys for one in TYPST.parse(PREAMBLE + fixed[-1]).citations] == [(key,)], fixed[-1]
    assert cited(tool, tmp_path, "\n\n".join(fixed)) == [key] * len(fixed)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Rivers carry silt @.", "citation-unfinished"),
        ("Rivers carry silt @TODO[p. 3].", "citation-unfinished"),
        ("Rivers carry silt #cite(); it sinks.", "citation-unfinished"),
        ("Rivers carry silt #parencite(<todo>).", "citation-unfinished"),
        ("_Rivers carry silt (ref)._", "citation-unfinished"),
        ("Rivers carry silt. // TODO cite Reed", "citation-unfinished"),
        ("Rivers carry silt#todo[add citation].", "citation-unfinished"),
        ("Rivers carry silt @reed2021.", "citation-undefined"),
        ("Rivers carry silt #parencite(<reed2021>).", "citation-undefined"),
        ("_Rivers carry silt (Reed 2020)._ So do weirs @reed2020.", "citation-typed"),
        ("Rivers carry silt (Reed 2020, p. 3). So do weirs @reed2020.", "citation-typed"),
        ("As Lund (2019); has shown, weirs slow rivers @reed2020.", "citation-typed"),
        ("Rivers carry silt (https://doi.org/10.5555/silt). So do weirs @reed2020.", "citation-typed"),
        ("Rivers carry silt @reed2020. So do weirs @reed2020. So do dams @twin.", "reference-duplicate"),
    ],
)
def test_every_fix_of_every_rule(tmp_path, tool, text, code):
    draft = draft_of(lay_out(tmp_path, {"refs.bib": BIBLIOGRAPHY}), tmp_path, text)
    found = next(one for one in diagnose(draft) if one.code == code and one.path == draft.path)
    fixed = [applied(draft, fix.edits) for fix in found.rule.fixes(found, draft) if fix.cursor is None]
    assert fixed
    assert cited(tool, tmp_path, "\n\n".join(fixed)) == [
        key for one in fixed for citation in TYPST.parse(PREAMBLE + one).citations for key in citation.keys
    ]
