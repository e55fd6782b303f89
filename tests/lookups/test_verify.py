import pytest

from tests.formats.word_files import paragraph, word_file
from tests.lookups.services import Reply, paper
from tests.project.layouts import document

KESTREL = "title={Kestrel: A Solver for Tidal Flow}, author={Holm, I.}, year=2019, journal={J. Coast. Flow}"
DOI = ", doi={10.5555/kestrel}"
ENTRIES = {
    # Honest ones.
    "right": (f"@article{{,{KESTREL}{DOI}}}", None),
    "by-title": (f"@article{{,{KESTREL}}}", None),
    "no-subtitle": (f"@article{{,title={{Kestrel}}, author={{Ida Holm and others}}{DOI}}}", None),
    "in-print": (r"@article{,title={Eddies}, author={M{\"u}ller, E.}, year=2021, doi={10.5555/eddies}}", None),
    "corrected": ("@article{,title={Eddies}, author={Mueller, E.}, year=2020, doi={10.5555/eddies}}", None),
    "talk": ("@inproceedings{,title={Spits and bars}, author={Bo Li}, year=2023, booktitle={Sand Meeting}}", None),
    "preprint": ("@misc{,title={Spits and bars}, author={Bo Li}, year=2022, eprint={2101.00002}}", None),
    "vancouver": (f"@article{{,{KESTREL.replace('Holm, I.', 'Holm IA and Sorlie A')}{DOI}}}", None),
    "et-al": (f"@article{{,{KESTREL.replace('Holm, I.', 'I. Holm et al.')}{DOI}}}", None),
    "group": (f"@article{{,{KESTREL.replace('Holm, I.', 'Kestrel Collaboration')}{DOI}}}", None),
    "company": (f"@article{{,{KESTREL.replace('Holm, I.', '{TideAI}')}{DOI}}}", None),
    "link": (f"@article{{,{KESTREL}, url={{https://example.org/doi/10.5555/kestrel/6128680}}}}", None),
    "in-press": (
        r"@article{,title={Swell}, author={Müller}, year=2018, doi={10.5555/a{\textunderscore}1}}",
        None,
    ),
    "meeting": ("@inproceedings{,title={Swell}, year=2017, doi={10.5555/a$\\_$1}}", None),
    "release": ("@software{,title={Skua mesh tools}, author={Holm, I.}, year=2015, doi={10.5555/skua}}", None),
    # Faulty ones.
    "linked-doi": (f"@article{{,{KESTREL}, url={{https://doi.org/10.5555/kestrel2}}}}", "not-found"),
    "second-first": (f"@article{{,{KESTREL.replace('Holm, I.', 'van Berg, J. and Holm, I.')}{DOI}}}", "differs"),
    "no-doi": (f"@article{{,{KESTREL}, doi={{10.5555/kestrel2}}}}", "not-found"),
    "no-id": ("@misc{,title={Moon tides}, eprint={2101.09999}}", "not-found"),
    "other": (f"@article{{,title={{Deep nets for wave height}}, author={{Holm, I.}}, year=2019{DOI}}}", "differs"),
    "year": (f"@article{{,{KESTREL.replace('2019', '2015')}{DOI}}}", "differs"),
    "year-by-title": (f"@article{{,{KESTREL.replace('2019', '2015')}}}", "differs"),
    "author": (f"@article{{,{KESTREL.replace('Holm', 'Sorlie')}{DOI}}}", "differs"),
    "author-by-title": (f"@article{{,{KESTREL.replace('Holm', 'Smith')}}}", "differs"),
    "retracted": ("@article{,title={Sand that sings}, doi={10.5555/sings}}", "retracted"),
    "retracted-by-title": ("@article{,title={Sand that sings}, author={Holm, I.}, year=2019}", "retracted"),
    "published": ("@article{,title={Rip currents}, journal={arXiv preprint arXiv:2101.00003}}", "published"),
    "biorxiv": ("@article{,title={Kelp}, doi={10.1101/2019.01.01.1}}", "published"),
    "unlinked": (
        "@misc{,title={Kestrel: a solver for tidal flow}, author={I. Holm}, eprint={2101.00004}}",
        "published",
    ),
    # Those that no catalogue can speak for.
    "book": ("@book{,title={The northern coast}, author={Weber, C.}, year=1998}", "unverified"),
    "edition": (f"@book{{,{KESTREL.replace('2019', '2001')}}}", "unverified"),
    "namesake": ("@article{,title={Eddies}, author={Weber, C.}, year=1998, journal={Sails}}", "unverified"),
    "page": ("@online{,title={Tide tables}, url={https://example.org}}", "unverified"),
}


@pytest.fixture
def cite(write, services):
    correction, retraction = ([{"type": kind, "DOI": "10.5555/notice"}] for kind in ("correction", "retraction"))
    in_print = {"date-parts": [[2021]]}
    services.papers += [
        paper("eddies", "Eddies", ["Müller, Eva"], 2020, published_print=in_print, updated_by=correction),
        paper("a_1", "Swell", ["M?ller, Eva"], venue="Waves 2017", created={"date-parts": [[2018, 11]]}),
        paper("skua", "holm/skua: v2.1", type="software"),
        paper("sings", "Sand that sings", updated_by=retraction),
        paper(
            "",
            "Kelp",
            DOI="10.1101/2019.01.01.1",
            type="posted-content",
            relation={"is-preprint-of": [{"id": "10.5555/k"}]},
        ),
    ]
    services.preprints += [
        {"id": "2101.00002", "title": "Spits and bars", "authors": ["Bo Li"]},
        {"id": "2101.00003", "title": "Rip currents", "authors": ["Bo Li"], "doi": "10.5555/rip"},
        {"id": "2101.00004", "title": "Kestrel: a solver for tidal flow", "authors": ["Ida Holm"]},
    ]
    write("refs.bib", "\n".join(entry.replace("{,", f"{{{key}, ", 1) for key, (entry, _) in ENTRIES.items()))
    return lambda *keys: write("main.tex", document(f"Tides turn~\\cite{{{','.join(keys)}}}.\\bibliography{{refs}}"))


def test_each_fault_is_named_and_no_honest_entry_is(citelsp, cite):
    cite(*ENTRIES)
    outcome = citelsp("verify", "--format", "json")
    problems = {problem["key"]: problem for problem in outcome.json["problems"]}
    assert {key: problem["code"] for key, problem in problems.items()} == {
        key: f"reference-{code}" for key, (_, code) in ENTRIES.items() if code
    }
    assert (outcome.status, len(problems)) == (1, len(outcome.json["problems"]))
    assert [problems["no-doi"][name] for name in ("path", "line", "column")] == ["refs.bib", 18, 10]
    assert problems["no-doi"]["message"].endswith("has the DOI 10.5555/kestrel.")


def test_only_cited_entries_are_sent_and_the_unverified_do_not_fail(citelsp, cite, services):
    cite("book", "page")
    outcome = citelsp("verify", "main.tex")
    assert outcome.status == 0 and outcome.out.count("could not be verified") == 2
    assert ["northern" in request.target for request in services.requests] == [True]


def test_a_bibliography_stands_for_all_its_entries(citelsp, cite, write):
    write("old refs.bib", "@article{a, title={Sand that sings}, doi={10.5555/sings}}\n@book{b, title={X}")
    outcome = citelsp("verify", "old refs.bib", "--format", "json")
    assert [(one["path"], one["key"]) for one in outcome.json["problems"]] == [("old refs.bib", "a")]
    assert outcome.status == 1 and "old refs.bib:2" in outcome.err and ".md" not in outcome.out
    assert citelsp("verify", "gone.bib").status == 2


def test_a_run_that_fails_goes_on_where_it_stopped(citelsp, cite, services):
    cite("right", "retracted")
    services.next_replies = [None] * 3 + [Reply(500)]
    outcome = citelsp("verify")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1) and "1 could not be looked up" in outcome.out
    services.requests.clear()
    assert citelsp("verify").status == 1
    assert services.requests and all("sings" in request.target for request in services.requests)
    citelsp("verify", "--no-cache")
    assert any("kestrel" in request.target for request in services.requests)


@pytest.mark.parametrize("form", ["text", "html", "sarif", "github"])
def test_it_has_the_formats_of_check(citelsp, cite, form):
    cite("retracted")
    outcome = citelsp("verify", "--format", form)
    assert outcome.status == 1 and "has been retracted" in outcome.out and "refs.bib" in outcome.out


def test_the_typed_list_of_a_word_file(citelsp, tmp_path):
    texts = [
        "Tides turn [1, 2].",
        "References",
        "[1] Holm I, Sorlie A (2019) Kestrel: a solver for tidal flow. J Coast Flow 12:31.",
        "[2] Weber C (1998) Moon tides. Sails 1:2. https://doi.org/10.5555/none",
    ]
    (tmp_path / "a.docx").write_bytes(word_file(*map(paragraph, texts)))
    problems = citelsp("verify", str(tmp_path / "a.docx"), "--format", "json").json["problems"]
    assert [(one["key"], one["line"], one["code"]) for one in problems] == [("ref2", 4, "reference-not-found")]


def test_bibitems_are_read_with_care(citelsp, write):
    items = [
        r"\bibitem{a} I. Holm and A. Sorlie, J. Coast. Flow 12, 31 (2019), doi:10.5555/kestrel.",
        r"\bibitem{b} Holm I, Sorlie A (2019) Kestrel: a solver for tidal flow. J Coast Flow 12:31.",
        r"\bibitem{c} C. Weber, Sails 1, 2 (1998), doi:10.5555/kestrel.",
    ]
    write(
        "main.tex",
        document(
            "Tides turn~\\cite{a,b,c}.\n\\begin{thebibliography}{9}\n" + "\n".join(items) + "\n\\end{thebibliography}"
        ),
    )
    problems = citelsp("verify", "--format", "json").json["problems"]
    assert [(problem["key"], problem["code"]) for problem in problems] == [("c", "reference-differs")]
