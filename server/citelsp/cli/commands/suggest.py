"""`citelsp suggest`: the references of a manuscript that fit a sentence. It loads no model."""

import sys
from argparse import Namespace

from citelsp.cli import console
from citelsp.cli.console import json_text, printable
from citelsp.cli.inputs import read_inputs
from citelsp.cli.reports.as_json import suggestion_fields
from citelsp.cli.status import Status
from citelsp.errors import CitelspError
from citelsp.review.suggestions import suggest_for_text


def run(arguments: Namespace) -> int:
    text = sys.stdin.read() if arguments.sentence == "-" else arguments.sentence
    inputs = read_inputs(arguments, [arguments.manuscript])
    if not inputs.drafts:
        return Status.FAILED
    if len({manuscript.bibliography_paths for manuscript in inputs.manuscripts} - {()}) > 1:
        raise CitelspError("there are manuscripts with different bibliographies here; name one with --manuscript")
    draft = max(inputs.drafts, key=lambda draft: bool(draft.manuscript.bibliography_paths))
    ranked = suggest_for_text(draft, text)
    if not ranked:
        console.warning(f"no bibliography with an entry was found for {arguments.manuscript}")
    if arguments.format == "json":
        print(json_text({"suggestions": suggestion_fields(ranked)}))
    elif ranked:
        if not any(one.fits for one in ranked):
            print("Nothing in the bibliography fits well. The nearest:")
        width = max(len(one.key) for one in ranked)
        for one in [one for one in ranked if one.score >= 0.005] or ranked[:1]:
            reasons = "; ".join(filter(None, (one.reason, "from a library" * one.external)))
            print(printable(f"{one.score:4.0%}  {one.key:{width}}  {one.label} ({reasons})"))
    return Status.FAILED if inputs.errors else Status.DONE
