from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citelsp.project.bibliography.fields import family_names
from citelsp.project.bibliography.reading import read_bibliography


def read(*texts):
    return read_bibliography(tuple((Path(f"{number}.bib"), text) for number, text in enumerate(texts)))


def only(*texts):
    (reference,) = read(*texts).references
    return reference


def keys(*texts):
    return [reference.key for reference in read(*texts).references]


def test_fields_become_plain_text():
    reference = only(r"""@Article{tide,
      TITLE = "The {M2} tide in the {\O}resund --- a \emph{short} note",
      Author = {M{\"u}ller, Eva and Jan van der Berg}, journal = {Ocean \& Coast}, year = 1987,
      abstract = {Ranges fell by 12% in winter & spring.}, keywords = {tides, straits}}""")
    assert reference.title == "The M2 tide in the Øresund — a short note"
    assert reference.authors == ("Müller", "van der Berg")
    assert (reference.venue, reference.year, reference.keywords) == ("Ocean & Coast", "1987", "tides, straits")
    assert reference.abstract == "Ranges fell by 12% in winter & spring."


def test_maths_in_a_title_is_read_as_text():
    assert (
        only(r"@misc{a, title={CO$_2$ near $\alpha$ Lyrae, \(k\)-means for \$5}}").title
        == "CO2 near α Lyrae, k-means for $5"
    )


def test_biblatex_fields():
    reference = only("@book{a, title={Salt}, subtitle={A history}, date={2003-04}, editor={Ito, K.}, journaltitle={J}}")
    assert (reference.title, reference.year, reference.authors) == ("Salt: A history", "2003", ("Ito",))


@pytest.mark.parametrize(
    ("written", "families"),
    [
        ("Ada King AND Bo Li", ("King", "Li")),
        ("{Fish and Game Council} and others", ("Fish and Game Council", "others")),
        ("de la Cruz, Jr., Ana and Sam Hill Jr.", ("de la Cruz", "Hill")),
        ("A.~B. Okoro and\n  C. {Le Goff}", ("Okoro", "Le Goff")),
        (r"Jos\'{e} Mu\~noz", ("Muñoz",)),
        ("given=Ida, family=Holm", ("Holm",)),
        (", and , and", ()),
    ],
)
def test_family_names(written, families):
    assert tuple(name for name in family_names(written) if name != "and") == families


def test_strings_are_joined_and_reach_later_files():
    reference = only('@STRING{geo = "Geo"}\n@string(full = geo # {logy})', '@misc{a, title = FULL # " of C# " # 2}')
    assert reference.title == "Geology of C# 2"


def test_doubling_strings_cannot_fill_the_memory():
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    assert len(only('@string{s0 = "ab"}\n' + doubling + "@misc{a, title = s60}").title) <= 100_000


def test_parentheses_delimit_an_entry():
    assert only("@book(a, title = {Moss (revised)}, year = 2001)").title == "Moss (revised)"


def test_crossref_fills_in_what_is_missing():
    child, parent = read(
        "@inproceedings{a, title={Dunes}, crossref={PROC}}\n"
        "@proceedings{proc, title={Deserts}, year=1999, crossref={a}}"
    ).references
    assert (child.title, child.venue, child.year, parent.title) == ("Dunes", "Deserts", "1999", "Deserts")


def test_a_copy_stands_without_its_file():
    original = read(
        '@string{j = "Soil Notes"}\n'
        "@article{a, title={Loam}, journal=j, month=jun, crossref={b}, file={/home/me/a.pdf}}\n"
        "@book{b, year=1990}"
    ).references[0]
    copy = only(original.raw)
    assert (copy.key, copy.title, copy.venue, copy.year) == ("a", "Loam", "Soil Notes", "1990")
    assert "month = jun," in original.raw
    assert "a.pdf" not in original.raw
    assert "crossref" not in original.raw


@pytest.mark.parametrize(
    "broken",
    ["@misc{x, title = {open {twice,", '@misc{x, title = "open,\n}', "@misc{x title = {t}}", "@misc{", "@misc{,}"],
)
def test_a_broken_entry_loses_only_itself(broken):
    found = read(f"@misc{{a, title={{A}}}}\n\n{broken}\n\n@misc{{b, title={{B}}}}\n")
    assert [reference.key for reference in found.references] == ["a", "b"]
    assert [problem.line for problem in found.problems] == [3]


@pytest.mark.parametrize(
    "body",
    [
        "title = {Kelp}\n  year = {2010}",
        "% checked, twice\n  title = {Kelp}, % or seaweed, really\n  year = 2010,",
        "% title = {Old},\n  title = {Kelp},\n  year = {2010} % in press\n",
        "title = {Kelp}, title = {Again}, year = 2010",
        "title = {Kelp},\n  year = 2010 % in press\n",
    ],
)
def test_slips_that_leave_no_doubt_are_forgiven(body):
    reference = only(f"@misc{{a,\n  {body}\n}}")
    assert (reference.title, reference.year) == ("Kelp", "2010")


def test_the_first_of_a_repeated_key_wins_and_case_tells_keys_apart():
    found = read("@misc{a, title={One}}\n@misc{a, title={Two}}\n@misc{A, title={Three}}", "@misc{a, title={Four}}")
    assert [(reference.key, reference.title) for reference in found.references] == [("a", "One"), ("A", "Three")]
    assert not found.problems


def test_comments_and_preambles_are_not_entries():
    text = '% @misc{gone,\n%  title={G}}\n@comment{x}\n@preamble{"\\relax"}\nMail me@home.\n@misc{a, title={A}}'
    assert keys(text) == ["a"]
    assert not read(text).problems


def test_crlf_gives_the_same_result():
    text = "@misc{a,\n  title = {Two\n  lines},\n  author = {Li, Bo and\n  Ng, Al}\n}\n"
    windows, unix = only(text.replace("\n", "\r\n")), only(text)
    assert (windows.key, windows.title, windows.authors) == (unix.key, unix.title, unix.authors)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'@{}()",=#%\\\n ', "@misc{", "@string{", "k", "author", "title", "crossref", " and "]))
)
def test_no_rubbish_loses_the_entry_after_it(pieces):
    assert "sound" in keys("".join(pieces) + "\n\n@misc{sound, title={T}}\n")
