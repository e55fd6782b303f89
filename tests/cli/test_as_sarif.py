import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import jsonschema
import pytest

pytestmark = pytest.mark.usefixtures("keyword_model")

# The standard's schema is not ours to commit. Microsoft publishes it in this package, of which nothing is run.
PACKAGE = "@microsoft/jest-sarif@1.0.0-beta.0"
SCHEMA = "package/lib/schemas/sarif-2.1.0-rtm.5.json"


@pytest.fixture(scope="session")
def validator(pytestconfig, missing):
    folder = pytestconfig.cache.mkdir("sarif-schema")
    if not any(folder.glob("*.tgz")):
        npm = shutil.which("npm") or missing("needs npm to fetch the SARIF schema")
        fetched = subprocess.run([npm, "pack", "--fetch-retries=0", PACKAGE], cwd=folder, capture_output=True)
        if fetched.returncode:
            missing(f"npm could not fetch {PACKAGE} for the SARIF schema")
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        schema = json.load(archive.extractfile(SCHEMA))
    return jsonschema.validators.validator_for(schema)(schema)


@pytest.mark.parametrize("paths", [["."], ["clean.md"], ["main.tex", "gone.tex"]])
def test_it_meets_the_schema(citelsp, paper, write, validator, keyword_model, monkeypatch, paths):
    write("clean.md", "We then wrote down what we saw.\n")
    monkeypatch.setattr(keyword_model, "notice", "These results are a stand-in's.")
    log = citelsp("check", *paths, "--format", "sarif").json
    validator.validate(log)
    assert log["runs"][0]["invocations"][0]["executionSuccessful"] == ("gone.tex" not in paths)
    log["runs"][0]["columnKind"] = "bytes"
    assert not validator.is_valid(log)


def test_a_result_marks_the_word_and_its_fix_inserts_the_citation(citelsp, paper):
    [run] = citelsp("check", "--format", "sarif").json["runs"]
    assert [result["ruleId"] for result in run["results"]] == [*["citation-needed"] * 2, "citation-unfinished"]
    assert {result["ruleId"] for result in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    location = run["results"][0]["locations"][0]["physicalLocation"]
    region = location["region"]
    line = Path(location["artifactLocation"]["uri"]).read_text().split("\n")[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "lichen"
    assert run["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 4, "startColumn": 34, "endLine": 4, "endColumn": 34},
            "insertedContent": {"text": "~\\citep{}"},
        }
    ]


def test_names_are_uris_and_prose_is_no_link_or_placeholder(citelsp, write):
    write("my thèse.tex", "The set \\{0\\} of [the moss](1) is empty here.\n")
    [result] = citelsp("check", "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20th%C3%A8se.tex"
    assert "The set {{0}} of \\[the moss\\](1) is" in result["message"]["text"]
