"""The flags that are settings."""

from argparse import Namespace

from citelsp.cli import console
from citelsp.errors import CitelspError
from citelsp.project.settings import SETTING_FIELDS, Layer, read_layer


def overrides(arguments: Namespace) -> Layer:
    """Checked by the rules of citelsp.toml, over which they win."""
    values: list[tuple[str, object]] = []
    for name, field in SETTING_FIELDS.items():
        flag = f"--{field.replace('_', '-')}"
        layer = read_layer({name: getattr(arguments, field, None)}, flag)
        if layer.problems:
            raise CitelspError(layer.problems[0].replace(f"{flag}: {name}", flag))
        values += layer.values
    given = dict(values)
    if given.get("method", "default") != "default" and (given.get("threshold") or "sensitivity" in given):
        console.warning(f"{given['method']} decides by the paper's rule, so a threshold or sensitivity has no effect")
    return Layer(tuple(values))
