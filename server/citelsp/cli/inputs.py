"""From a command's paths and flags to drafts, with what is wrong about them told on standard error."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from citelsp.cli import console
from citelsp.errors import CitelspError
from citelsp.review import SETTING_FIELDS, Layer, Workspace, absolute, read_layer
from citelsp.review.inputs import Inputs, read_paths, with_content


def open_workspace(arguments: Namespace, with_libraries: bool = True) -> Workspace:
    workspace = Workspace(folders=(Path.cwd(),), overrides=overrides(arguments))
    if with_libraries and getattr(arguments, "zotero", False):
        from citelsp.review.lookups.zotero import with_zotero

        workspace, fault = with_zotero(workspace)
        if fault:
            console.warning(fault)
    return workspace


def read_inputs(arguments: Namespace, paths: Sequence[str], quietly: bool = False) -> Inputs:
    workspace, piped_as = open_workspace(arguments, not quietly), getattr(arguments, "stdin_filename", None)
    if piped_as and {*paths} <= {"-", ".", piped_as}:  # the dash may be left out
        paths = ["-"]
    if "-" in paths:
        if not piped_as or sys.stdin is None:
            raise CitelspError("- reads a pipe, and needs --stdin-filename NAME to tell its format and its project")
        workspace = with_content(workspace, absolute(piped_as), sys.stdin.buffer)
    inputs = read_paths(workspace, [piped_as if piped_as and path == "-" else path for path in paths])
    if quietly:
        return inputs
    for error in inputs.errors:
        console.error(error)
    for warning in inputs.warnings:
        console.warning(warning)
    return inputs


def overrides(arguments: Namespace) -> Layer:
    """The flags that are settings: checked by the rules of citelsp.toml, over which they win."""
    values: list[tuple[str, object]] = []
    for name, field in SETTING_FIELDS.items():
        flag = f"--{field.replace('_', '-')}"
        layer = read_layer({name: getattr(arguments, field, None)}, flag)
        if layer.problems:
            raise CitelspError(layer.problems[0].replace(f"{flag}: {name}", flag))
        values += layer.values
    given = dict(values)
    if given.get("method", "default") != "default" and (given.get("threshold") or "sensitivity" in given):
        console.warning(f"{given['method']} decides by a rule of its own, so a threshold or sensitivity has no effect")
    return Layer(tuple(values))
