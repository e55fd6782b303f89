"""`citelsp eval`"""

from argparse import Namespace

from citelsp.errors import CitelspError


def run(arguments: Namespace) -> int:
    if not arguments.manuscript:
        from citelsp.cli.commands.evaluate_gold import evaluate_gold

        return evaluate_gold(arguments)
    if arguments.predictions:
        raise CitelspError("--predictions is for a gold file, and cannot be used with --manuscript")
    from citelsp.cli.commands.evaluate_manuscript import evaluate_manuscript

    return evaluate_manuscript(arguments)
