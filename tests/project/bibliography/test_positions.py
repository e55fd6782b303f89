from pathlib import Path

from citelsp.project.bibliography.positions import key_spans
from citelsp.project.bibliography.reading import read_bibliography
from citelsp.project.files import Buffer, Files

BIB = """% @misc{a, title={Gone}}
@InProceedings{a, title={One}, crossref={p}, ids={old, older}, doi={https://doi.org/10.5555/A\\_1}}
@proceedings{p, title={Proceedings}, editor={Ito, A.}, crossref={s}, doi={10.5555/p}}
@mvproceedings{s, year=2001, crossref={p}}
@article{ a , journal={arXiv preprint arXiv:2101.00001}}
"""
CSL = '[{"id": "c", "type": "book", "PMID": 77}, {"id": "a"}]'


def test_an_entry_knows_its_identifiers_its_parents_and_its_repeats():
    texts = {Path("/r.bib"): BIB, Path("/r.json"): CSL}
    a, p, _, c = read_bibliography(tuple(texts.items())).references
    assert (a.kind, a.doi, a.aliases, a.parents, a.year) == (
        "inproceedings",
        "10.5555/a_1",
        ("old", "older"),
        ("p",),
        "2001",
    )
    assert (p.has_editors, c.has_editors, c.kind, c.pmid) == (True, False, "book", "77")
    assert [repeat.arxiv for repeat in a.repeats] == ["2101.00001", ""]
    files = Files(None, {path: Buffer(text) for path, text in texts.items()})
    assert [(path.name, span.start) for path, span in key_spans(files, a)] == [
        ("r.bib", BIB.index("a, title={One")),
        ("r.bib", BIB.index("a , journal")),
        ("r.json", CSL.rindex("a")),
    ]
