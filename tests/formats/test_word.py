"""Each example is a tiny Word file and the sentences that it should give, with their keys after a bar."""

import base64

import pytest

from citelsp.formats.word import WORD
from citelsp.project.bibliography.reading import references
from citelsp.review.check import diagnose
from citelsp.review.draft import prepare
from tests.formats.word_files import REED, csl, field, instruction, mark, paragraph, run, table, word_file, zotero
from tests.project.layouts import lay_out

SILT = "Rivers carry silt."
RAISED, BOLD = '<w:vertAlign w:val="superscript"/>', "<w:b/>"
ENDNOTE = (
    "<EndNote><Cite><Author>Reed</Author><Year>2020</Year><record><contributors><authors><author>Reed, A.</author>"
    "</authors></contributors><titles><title><style>Rivers Carry Silt</style></title></titles>"
    "</record></Cite></EndNote>"
)
SOURCES = (
    '<b:Sources xmlns:b="http://schemas.openxmlformats.org/officeDocument/2006/bibliography">'
    "<b:Source><b:Tag>Ree20</b:Tag>"
    "<b:Title>Rivers Carry Silt</b:Title><b:Year>2020</b:Year><b:Author><b:Author><b:NameList><b:Person>"
    "<b:Last>Reed</b:Last></b:Person></b:NameList></b:Author></b:Author></b:Source></b:Sources>"
)
ENTRIES = [f"Reed, A., Lund, B. {year}. Rivers carry silt. Mud 3:1-9." for year in (2018, 2019, 2020)]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.fixture
def draft(tmp_path):
    return lambda *blocks, **parts: prepare(
        lay_out(tmp_path, {"a.docx": word_file(*blocks, **parts)}), tmp_path / "a.docx"
    )


def read(*blocks, **parts):
    sentences = WORD.parse(WORD.unpack(word_file(*blocks, **parts))).sentences
    return [f"{s.text}|{','.join(s.keys)}" if s.cited else s.text for s in sentences if not s.skipped]


@pytest.mark.parametrize(
    "citation",
    [
        zotero(REED),
        field(f"ADDIN CSL_CITATION {csl(REED)}", "1"),
        f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{encoded(csl(REED))}"/></w:sdtPr>'
        f"<w:sdtContent>{run('[1]')}</w:sdtContent></w:sdt>",
        field(f" ADDIN EN.CITE {ENDNOTE}", "(Reed, 2020)"),
        field(
            " ADDIN EN.CITE ",
            inner=mark("begin", encoded(ENDNOTE + "\0")) + instruction("ADDIN EN.CITE.DATA") + mark("end"),
        ),
        field(" CITATION Ree20 \\l 1033 "),
        f'<w:fldSimple w:instr="CITATION Ree20">{run("(Reed, 2020)")}</w:fldSimple>',
    ],
    ids=["Zotero", "Mendeley Desktop", "Mendeley Cite", "EndNote", "EndNote's data", "Word", "Word's simple field"],
)
def test_a_field_cites_the_work_that_it_holds(draft, citation):
    twice = [paragraph("Rivers carry silt ", citation, ".")] * 2
    found = draft(*twice, **({"customXml": SOURCES} if "ADDIN" not in citation and "MENDELEY" not in citation else {}))
    (work,) = references(found.manuscript)
    assert (work.title, work.authors, work.year) == ("Rivers Carry Silt", ("Reed",), "2020")
    assert [(sentence.text, sentence.keys) for sentence in found.sentences] == [(SILT, (work.key,))] * 2


@pytest.mark.parametrize(
    "citation",
    [
        *(" (Reed 2020)", " [3]", " {Reed, 2020 #12}", " [@reed]", run("3", RAISED) + run(",4", RAISED)),
        *(" (Rivers Agency [RA], 2020)", " (Reed, 1890/1950)", " (Reed 2020 p. 4)"),
        *(field("ADDIN ZOTERO_ITEM CSL_CITATION {cut short"), field("ADDIN PAPERS2_CITATIONS <citation/>")),
    ],
)
def test_citations_without_keys(citation):
    (sentence,) = read(paragraph("Rivers carry silt", citation, "."))
    assert sentence.endswith(".|")


def test_round_numbers_cite_only_where_that_is_the_habit():
    assert read(paragraph("Rivers carry silt (1). We use two (2) pumps.")) == [
        "Rivers carry silt (1).",
        "We use two (2) pumps.",
    ]
    assert read(paragraph("Rivers carry silt (1). " * 2, "Rivers carry silt (2, 4-6).")) == [f"{SILT}|"] * 3


def test_tracked_changes_count_as_accepted():
    deleted = f"<w:del><w:r><w:delText>never </w:delText></w:r>{zotero(REED)}</w:del>"
    first = paragraph("Rivers ", deleted, f"<w:ins>{run('carry ')}</w:ins>", settings="<w:rPr><w:del/></w:rPr>")
    second = paragraph(f"<w:moveFrom>{run('mud')}</w:moveFrom>", run("secret ", "<w:vanish/>"), "silt.")
    assert read(first, second) == [SILT]


def test_positions_are_paragraphs_and_code_points(draft):
    boxed = paragraph("The box has a caption.", style="Caption")
    note = f'<w:footnote w:id="2">{paragraph("The note cites a work ", zotero(REED), ".")}</w:footnote>'
    found = draft(
        paragraph("Results", style="berschrift1"),
        paragraph(),
        table(paragraph("A cell says this."), paragraph("So does this one.")),
        paragraph("😀 is the mark.", "<w:r><w:tab/><w:br/></w:r>", SILT, '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph("Figure 1. ", "The map shows ", "<m:oMath><m:r><m:t>x2</m:t></m:r></m:oMath>", " here."),
        paragraph(f"<w:r><w:pict><w:txbxContent>{boxed}</w:txbxContent></w:pict></w:r>"),
        footnotes=note,
    )
    at = found.lines(found.path).position
    assert [(str(at(s.start)), s.text, s.wording.kind, s.cited) for s in found.sentences] == [
        ("5:1", "😀 is the mark.", "body", False),
        ("5:17", SILT, "body", True),
        ("6:11", "The map shows X here.", "caption", False),
        ("8:1", "The box has a caption.", "caption", False),
        ("9:1", "The note cites a work.", "footnote", True),
    ]
    assert {sentence.section for sentence in found.sentences} == {"Results"}


@pytest.mark.parametrize(
    "blocks",
    [
        [paragraph("References", style="berschrift1"), paragraph("The Agency. A report on rivers.")],
        [paragraph(run("Literature Cited", BOLD)), paragraph("The Agency. A report on rivers.")],
        [paragraph("The Agency. A report on rivers.", style="Bib")],
        [
            paragraph(mark("begin"), instruction("ADDIN ZOTERO_BIBL {}"), mark("separate"), "One report on rivers."),
            paragraph("Another report on rivers.", mark("end")),
        ],
        list(map(paragraph, ENTRIES)),
    ],
)
def test_the_reference_list_is_not_prose(draft, blocks):
    found = draft(paragraph(SILT), *blocks, paragraph("Fig. 1: The legend follows it."))
    assert [(one.text, one.skipped) for one in found.sentences] == [(SILT, None), ("The legend follows it.", None)]
    assert references(found.manuscript)


def test_headings_that_are_set_by_hand():
    title_page = paragraph("Ann Reed works at the Institute of Mud.")
    texts = [
        run("Abstract", BOLD),
        "The abstract says this.",
        "1. INTRODUCTION",
        SILT,
        "Acknowledgments",
        "We thank them all.",
    ]
    assert read(title_page, *map(paragraph, texts)) == [SILT]


def test_a_sentence_may_open_like_a_caption_or_a_heading():
    sentences = ["Fig. 1 shows a river.", "Table 2.1 lists the rivers.", "Appendix A lists the rivers."]
    assert read(*map(paragraph, sentences)) == sentences
    captions = [paragraph(f"{label} {SILT}") for label in ("Figure 2.1:", "Fig. S3-1.", "S1 Fig.", "Table A.1 |")]
    assert read(*captions, paragraph(f"Figure 4 {SILT}", style="Caption")) == [SILT] * 5


@pytest.mark.parametrize("opening", [["Introduction", SILT], [f"{SILT} {SILT}"]])
def test_what_stands_before_a_closing_summary_is_no_title_page(opening):
    assert SILT in read(*map(paragraph, opening), paragraph("Summary", style="berschrift1"))


def test_a_typed_list_is_never_unused_as_nothing_can_cite_it_by_key(tmp_path):
    content = word_file(*map(paragraph, ["Rivers carry silt (Reed and Lund 2018).", "References", *ENTRIES]))
    workspace = lay_out(tmp_path, {"a.docx": content}, select=["reference-unused"])
    assert diagnose(prepare(workspace, tmp_path / "a.docx")) == []


def test_the_rules_that_need_no_model(draft):
    def commented(number, text):
        return paragraph(
            f'<w:commentRangeStart w:id="{number}"/>', text, f'<w:r><w:commentReference w:id="{number}"/></w:r>'
        )

    remarks = ["Add a citation here", "Shorten this", "citelsp: ignore-next"]
    found = draft(
        paragraph("Weirs slow rivers (REF). Lund et al. ", zotero(REED), " saw it too (Moss 2001)."),
        *(commented(number, SILT) for number in range(3)),
        paragraph("Dams hold water ", field("CITATION Placeholder1 \\l 1033", "(Placeholder1)"), "."),
        comments="".join(f'<w:comment w:id="{n}">{paragraph(text)}</w:comment>' for n, text in enumerate(remarks)),
    )
    assert [(found.lines(found.path).position(one.offset).line, one.code) for one in diagnose(found)] == [
        (1, "citation-unfinished"),
        (1, "citation-mismatch"),
        (1, "citation-typed"),  # among fields, it will be missing from the list that the manager makes
        (2, "citation-unfinished"),
        (5, "citation-unfinished"),
    ]
    assert found.sentences[-2].skipped == "switched off"
