import pytest

from citelsp.identifiers import find_identifiers, parse_identifier
from citelsp.reference import Reference, same_work

SICI = "10.1002/(sici)1097-0258(19980430)17:8<857::aid-sim777>3.0.co;2-e"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("10.5555/AbC.12", "10.5555/abc.12"),
        (" doi: 10.5555/abc. ", "10.5555/abc"),
        ("https://dx.doi.org/10.5555%2Fa(1)b", "10.5555/a(1)b"),
        ("https://doi.org/10.5555/abc?via=ihub", "10.5555/abc"),
        (r"10.5555/978-3\_7", "10.5555/978-3_7"),
        (SICI.upper(), SICI),
        ("10.5555/0012(2001)082[0290:FMM]2.0.CO;2", "10.5555/0012(2001)082[0290:fmm]2.0.co;2"),
        ("https://onlinelibrary.example.com/doi/full/10.5555/abc#sec1", "10.5555/abc"),
        ("https://www.example.org/articles/10.5555/fx.2020.1/full", "10.5555/fx.2020.1"),
        ("https://journals.example.org/one/article?id=10.5555/one.1&type=pdf", "10.5555/one.1"),
        ("https://www.biorxiv.org/content/10.1101/2020.01.17.1v2.full.pdf", "10.1101/2020.01.17.1"),
        ("2101.00001v3", "arXiv:2101.00001"),
        ("https://arxiv.org/pdf/2101.00001v2.pdf", "arXiv:2101.00001"),
        ("arxiv.org/abs/math.GT/0309136?context=cs", "arXiv:math/0309136"),
        ("hep-th/9901001", "arXiv:hep-th/9901001"),
        ("https://doi.org/10.48550/arXiv.2101.00001", "arXiv:2101.00001"),
        ("PMID: 123456", "PMID:123456"),
        ("https://pubmed.ncbi.nlm.nih.gov/123456/", "PMID:123456"),
        ("https://www.ncbi.nlm.nih.gov/pubmed/123456", "PMID:123456"),
        *((nothing, "None") for nothing in ("he2016", "123456", "2113.00001", "10.5555/", "see 10.5555/a", "")),
    ],
)
def test_an_identifier_is_read_however_it_is_written(written, meant):
    assert str(parse_identifier(written)) == meant


def test_the_sentence_keeps_its_punctuation_and_markup():
    text = r"So (doi:10.5555/a(1)), \url{https://doi.org/10.5555/b}, <https://doi.org/10.5555/c> and arXiv:2101.00001."
    assert [text[start:end] for _, start, end in find_identifiers(text + " It cost 2101.00001.")] == [
        "doi:10.5555/a(1)",
        "https://doi.org/10.5555/b",
        "https://doi.org/10.5555/c",
        "arXiv:2101.00001",
    ]


def test_which_entries_are_the_same_work():
    paper = Reference("a", "Tides: a Review", ("van der Müller",), "2020", "J. Tides", doi="10.5555/a")
    preprint = Reference("b", "Tides - a review", ("Mueller",), "2019", arxiv="1901.00001")
    assert same_work(paper, Reference("c", doi="10.5555/a"))
    assert same_work(paper, Reference("c", "Tides. A review.", ("Muller",), "2020"))
    assert not same_work(paper, Reference("c", paper.title, paper.authors, "2021"))
    assert not same_work(paper, Reference("c", paper.title, paper.authors, "2020", doi="10.5555/b"))
    assert not same_work(paper, preprint)
    assert same_work(paper, preprint, any_version=True)
