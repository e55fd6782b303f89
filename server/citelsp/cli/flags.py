"""The flags that are settings."""

from argparse import Namespace

from citelsp.errors import CitelspError
from citelsp.project.settings import SETTING_FIELDS, Layer, read_layer


def overrides(arguments: Namespace) -> Layer:
    """Checked by the rules of citelsp.toml, over which they win."""
    values = []
    for name, field in SETTING_FIELDS.items():
        flag = f"--{field.replace('_', '-')}"
        layer = read_layer({name: getattr(arguments, field, None)}, flag)
        if layer.problems:
            raise CitelspError(layer.problems[0].replace(f"{flag}: {name}", flag))
        values += layer.values
    return Layer(tuple(values))
