"""From a command's paths and flags to drafts, with what is wrong about them told on standard error."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from citelsp.cli import console
from citelsp.errors import CitelspError
from citelsp.review import SETTING_FIELDS, Layer, Workspace, read_layer
from citelsp.review.inputs import Inputs, read_paths


def open_workspace(arguments: Namespace, with_libraries: bool = True) -> Workspace:
    workspace = Workspace(folders=(Path.cwd(),), overrides=overrides(arguments))
    if with_libraries and getattr(arguments, "zotero", False):
        from citelsp.review.lookups.zotero import with_zotero

        workspace, fault = with_zotero(workspace)
        if fault:
            console.warning(fault)
    return workspace


def read_inputs(arguments: Namespace, paths: Sequence[str], quietly: bool = False) -> Inputs:
    inputs = read_paths(open_workspace(arguments, not quietly), paths)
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
