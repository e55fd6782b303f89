"""`citelsp serve`"""

from argparse import Namespace

from citelsp.lsp.main import serve


def run(arguments: Namespace) -> int:
    serve()
