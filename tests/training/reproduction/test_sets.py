import gzip
import json

import pytest

from citelsp.scoring.gold import read_gold
from training.reproduction import labels, s2orc
from training.reproduction.__main__ import main

TEXT = "Ferns spread by Spores [3], [4]. Moss (Ito, 1990) does too."
SPANS = [{"start": 23, "end": 26}, {"start": 28, "end": 31}, {"start": 38, "end": 49}]
EXPECTED = ["ferns spread by spores [cit] . moss [cit] does too."]


def run(*arguments):
    return main([str(argument) for argument in arguments])


def lines(path, *records):
    content = "".join(f"{json.dumps(record)}\r\n" for record in records).encode("utf-8-sig")
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def test_records_of_2020_are_filtered_by_field_and_their_citations_replaced(tmp_path):
    fields = {
        "1": ["Biology"],
        "2": None,
        "3": ["Computer Science"],
        "4": ["Computer Science"],
        "5": ["Computer Science"],
    }
    metadata = lines(tmp_path / "m.jsonl.gz", *({"paper_id": k, "mag_field_of_study": v} for k, v in fields.items()))
    other = [{"text": "Left out.", "cite_spans": []}]
    bodies = {"1": other, "2": other, "3": [], "4": [{"text": TEXT, "cite_spans": SPANS[::-1]}], "5": other}
    records = lines(tmp_path / "p.jsonl", *({"paper_id": k, "body_text": v} for k, v in bodies.items()))
    assert run("build-s2orc", records, "--metadata", metadata, "--papers", 1, "--out", tmp_path / "set.csv") == 0
    assert s2orc.read_paragraphs(tmp_path / "set.csv") == EXPECTED


def test_records_of_the_api_are_read_too(tmp_path):
    spans = [{"start": str(span["start"] + 6), "end": span["end"] + 6} for span in SPANS]
    found = {"paragraph": json.dumps([{"start": 6, "end": 6 + len(TEXT)}]), "bibref": json.dumps(spans)}
    records = lines(tmp_path / "s.jsonl", {"corpusid": 8, "content": {"text": f"Title\n{TEXT}", "annotations": found}})
    metadata = lines(tmp_path / "m.jsonl", {"corpusid": 8, "s2fieldsofstudy": [{"category": "Biology"}]})
    assert run("build-s2orc", records, "--metadata", metadata, "--field", "biology", "--out", tmp_path / "set.csv") == 0
    assert s2orc.read_paragraphs(tmp_path / "set.csv") == EXPECTED


@pytest.mark.parametrize(
    ("step", "name", "content", "message"),
    [
        ("build-s2orc", "in.jsonl", b"\n[1]\n", "in.jsonl:2 is not an S2ORC record"),
        ("build-s2orc", "in.jsonl", b'{"paper_id": "1"}', "no record with text is in the field"),
        ("build-s2orc", "in.gz", gzip.compress(b'{"paper_id": "1"}')[:-12], "in.gz"),
        ("subsets", "in.csv", b"title\nFerns\n", "one column `text`"),
        ("gold", "in.jsonl", b'{"text": "Ferns."}', "in.jsonl:1 is not a line of a Doccano"),
        ("gold", "in.jsonl", b'{"text": "Ferns.", "label": [[0, 40, "C"]]}', "in.jsonl:1 is not a line of a Doccano"),
        ("gold", "in.jsonl", b'{"text": "Ferns.", "label": []}', "at least two annotators"),
    ],
)
def test_bad_input_is_named(tmp_path, capsys, step, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert run(step, tmp_path / name, "--out", tmp_path / "out") == 2
    assert message in capsys.readouterr().err


def test_quotes_and_backslashes_survive_the_csv(tmp_path):
    paragraphs = ['a "quoted", word', "a \\ and\nlines\\"]
    s2orc.write_paragraphs(paragraphs, tmp_path / "set.csv")
    assert s2orc.read_paragraphs(tmp_path / "set.csv") == paragraphs


def test_subsets_nest_and_never_hold_a_held_out_paragraph(tmp_path, monkeypatch):
    monkeypatch.setattr(s2orc, "SUBSET_MEGABYTES", (0.001, 1))
    s2orc.write_paragraphs([f"paragraph {number % 320:010}" for number in range(640)], tmp_path / "set.csv")
    assert run("subsets", tmp_path / "set.csv", "--out", tmp_path) == 0
    held, small, large = (
        s2orc.read_paragraphs(tmp_path / f"{n}.csv") for n in ("held-out", "s2orc-0.001mb", "s2orc-1mb")
    )
    assert (len(held), len(small), len(large)) == (10, 50, 310)
    assert small == large[:50]
    assert not set(held) & set(large)


def test_ner_labels_mark_the_word_before_a_citation(tmp_path):
    s2orc.write_paragraphs(["ferns [cit], like moss ( [cit] ) make spores [cit] ."], tmp_path / "set.csv")
    assert run("ner-labels", tmp_path / "set.csv", "--out", tmp_path / "labels.tsv") == 0
    expected = "ferns,\tCITATION\nlike\tNORMAL\nmoss\tCITATION\nmake\tNORMAL\nspores.\tCITATION\n\n"
    assert (tmp_path / "labels.tsv").read_text() == expected


def test_spacing_does_not_give_a_citation_away():
    cited, plain = labels.sentences(
        ["ferns (e.g. bracken [cit] ) make spores [cit] . ferns (e.g. bracken) make spores."]
    )
    assert cited.words == plain.words
    assert (cited.cited, plain.cited) == ({2, 4}, set())


@pytest.mark.parametrize(
    "sentence",
    [
        "ferns spread by their spores (20) .",
        "ferns spread by their spores (ito, 1990) .",
        "ferns spread by their spores [4, chapter 2] .",
        "the spores were first counted in [cit] .",
        "[cit] counted the spores of ferns.",
        "fern moss 1.2 3.4 5.6 [cit] 7.8",
    ],
)
def test_sentences_with_doubtful_labels_are_left_out(sentence):
    assert labels.sentences([sentence]) == []


def test_the_gold_standard_is_the_majority(tmp_path, capsys):
    texts = ["Ferns make  spores.", "We count them.", "Moss likes shade."]
    one = [[[11, 19, "C"]], [], [[0, 4, "C"]]]
    two = [[[6, 18, "C"]], [], [[5, 10, "C"]]]
    three = [[{"start_offset": 0, "end_offset": 5}], [], []]
    exports = [
        lines(
            tmp_path / f"{key}.jsonl", *({"text": text, key: found} for text, found in zip(texts, spans, strict=True))
        )
        for key, spans in {"label": one, "labels": two, "entities": three}.items()
    ]
    assert run("gold", *exports, "--out", tmp_path / "gold.txt") == 0
    assert (tmp_path / "gold.txt").read_text() == "Ferns make spores [1].\nWe count them.\n"
    assert [sentence.places for sentence in read_gold(tmp_path / "gold.txt")] == [{2}, set()]
    report = capsys.readouterr().out
    assert "1 without a majority" in report
    assert "77.8% on whether to cite, 44.4% on where too" in report
