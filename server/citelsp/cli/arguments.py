"""The commands and their flags. It imports nothing heavy, since every run pays for it."""

import argparse
from typing import NoReturn

from citelsp.errors import CitelspError

_STATUSES = "exit status: 0 done and nothing found, 1 check found something, 2 the job could not be done"
_PATHS = "a manuscript file (with all that it includes), a folder or a .zip; default: the working folder"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CitelspError(f"{message}; see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"citelsp {version('citelsp')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    # Without abbreviations, so that a new flag never breaks somebody's script.
    parser = _Parser(
        prog="citelsp",
        description="Find where a manuscript lacks a citation, and which of your references fits. "
        "Reads LaTeX, Markdown, Typst, Word and Jupyter notebooks.",
        epilog=_STATUSES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module, summary, add_flags in [
        ("check", "check", "report citations that are missing, unfinished or will not print right", _check_flags),
        ("suggest", "suggest", "rank your references for a sentence", _suggest_flags),
        ("add", "add", "add works to the bibliography by DOI, arXiv id or PubMed id (uses the network)", _add_flags),
        ("search", "search", "search Crossref and arXiv (uses the network)", _search_flags),
        (
            "verify",
            "verify",
            "check the cited references against the catalogues (uses the network)",
            _verify_flags,
        ),
        ("extract", "extract", "show what is taken for prose, and why a sentence is skipped", _extract_flags),
        ("eval", "evaluate", "measure a method on a gold standard, or on your own manuscript", _eval_flags),
        (
            "dismissals",
            "dismissals",
            "list the findings dismissed in a project, add some or undo some",
            _dismissals_flags,
        ),
        ("doctor", "doctor", "show versions, device and model, and what is found for a file", _doctor_flags),
        ("serve", "serve", "run the language server, for an editor", _serve_flags),
    ]:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        command.set_defaults(command=module)
        add_flags(command)
    return parser


def _check_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _STATUSES
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH", help=_PATHS)
    _stdin_flag(parser)
    _format_flag(parser, "html", "docx", "sarif", "github")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")
    parser.add_argument("--top", type=_count, metavar="N", help="show only the N surest findings, the surest first")
    parser.add_argument(
        "--section", action="append", metavar="NAME", help="only what lies under a heading with these words; repeatable"
    )
    parser.add_argument("--strict", action="store_true", help="let problems, such as an undefined key, give status 1")
    accepted = parser.add_mutually_exclusive_group()
    accepted.add_argument("--accept", action="store_true", help="accept today's findings, so that only new ones fail")
    accepted.add_argument("--show-accepted", action="store_true", help="report the accepted findings too")
    fixing = parser.add_mutually_exclusive_group()
    fixing.add_argument("--fix", action="store_true", help="write the fixes that need no judgement, then check")
    fixing.add_argument("--diff", action="store_true", help="print those fixes as a diff, and write nothing")
    _cache_flag(parser)
    settings = _settings_group(parser)
    for flag, summary in [("--select", "only"), ("--extend-select", "also"), ("--ignore", "all but")]:
        settings.add_argument(flag, type=_codes, action="extend", metavar="CODE,...", help=f"run {summary} these rules")
    _strictness_flags(settings)
    _zotero_flag(settings)
    _switch(settings, "--check-cited", "also look for places in sentences that cite something")
    _model_flags(parser)


def _suggest_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sentence", metavar="SENTENCE", help="in quotes, or - to read it from standard input")
    parser.add_argument(
        "--manuscript", default=".", metavar="FILE", help="whose bibliography to rank; default: the working folder's"
    )
    _zotero_flag(parser)
    _format_flag(parser)


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("identifiers", nargs="+", metavar="ID", help="bare or as a link")
    parser.add_argument("--to", metavar="BIBLIOGRAPHY", help="a .bib, .json or .yaml file; default: the project's")
    _format_flag(parser)


def _search_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="these, and nothing else, are sent")
    parser.add_argument("--sentence", default="", metavar="TEXT", help="order the results for it; it is not sent")
    parser.add_argument("--top", type=_count, metavar="N", help="show the N best; default: 10 as text, and all as JSON")
    _format_flag(parser)


def _verify_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "exit status: 0 nothing is wrong, 1 something is, 2 a service could not be asked"
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH", help=f"{_PATHS}; or a bibliography")
    _format_flag(parser, "html", "sarif", "github")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the report to FILE")
    _cache_flag(parser)


def _zotero_flag(parser: argparse.ArgumentParser | argparse._ArgumentGroup) -> None:
    parser.add_argument("--zotero", action="store_const", const=True, help="also suggest from the running Zotero")


def _extract_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH", help=_PATHS)
    _stdin_flag(parser)
    _format_flag(parser)


def _eval_flags(parser: argparse.ArgumentParser) -> None:
    data = parser.add_mutually_exclusive_group()
    data.add_argument(
        "--gold",
        metavar="FILE",
        help="a sentence a line, with ' [1]' where a citation belongs; default: Buscaldi et al.'s, downloaded",
    )
    data.add_argument(
        "--manuscript",
        nargs="+",
        metavar="PATH",
        help="lift a third of this manuscript's citations out, in memory, and see how many are asked for again",
    )
    parser.add_argument("--predictions", metavar="OUT", help="write a JSON line for each gold sentence to OUT")
    parser.add_argument("--seed", type=_seed, default=0, metavar="N", help="for the lifting or the bootstrap")
    _format_flag(parser)
    _cache_flag(parser)
    _strictness_flags(_settings_group(parser))
    _model_flags(parser)


def _dismissals_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="a file or folder of the project")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--add", nargs="+", metavar="ID", help="dismiss these findings, by the ids that `check` shows")
    change.add_argument("--undo", nargs="+", metavar="ID", help="take these back; the start of an ID is enough")
    _format_flag(parser)


def _doctor_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="FILE", help="show its root, citation style and bibliography too")
    _model_flags(parser)


def _serve_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="speak on standard input and output (the only way)")
    # vscode-languageclient may add this; the server learns the same from `initialize`.
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def _format_flag(parser: argparse.ArgumentParser, *more: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *more], default="text", help="default: text")


def _stdin_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdin-filename", metavar="NAME", help="with the PATH -, read a pipe as if it were this file")


def _cache_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write results on disk")


def _settings_group(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """A flag's name is its setting's, and the settings check its value."""
    return parser.add_argument_group("settings", "These win over citelsp.toml.")


def _model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model settings, mostly for research")
    group.add_argument("--device", metavar="D", help="auto (default), cpu, cuda, cuda:N or mps")
    group.add_argument(
        "--method", metavar="M", help="default, or Buscaldi et al.'s gm-s2orc, gm-arxiv, ner-s2orc; also with -h"
    )
    group.add_argument("--w-gen", type=int, metavar="N", help="for gm-*: how many next tokens count (default 5)")
    _switch(group, "--heuristics", "put the heuristics of Buscaldi et al. on the method")
    _switch(group, "--heuristic-departures", "follow the authors' code where it departs from their paper (default)")
    group.add_argument("--model", metavar="PATH", help="a model that you trained, in place of the method's own")


def _strictness_flags(group: argparse._ArgumentGroup) -> None:
    either = group.add_mutually_exclusive_group()
    either.add_argument("--sensitivity", metavar="S", help="low, medium or high: about 2, 5 or 15%% false flags")
    either.add_argument("--threshold", type=float, metavar="P", help="report from this confidence up, 0 to 1")


def _switch(group: argparse._ArgumentGroup, flag: str, summary: str) -> None:
    group.add_argument(flag, action=argparse.BooleanOptionalAction, help=summary)


def _codes(text: str) -> list[str]:
    if codes := text.replace(",", " ").split():
        return codes
    raise argparse.ArgumentTypeError("must name a rule")


def _count(text: str) -> int:
    return _whole_number(text, 1)


def _seed(text: str) -> int:
    return _whole_number(text, 0)


def _whole_number(text: str, least: int) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"must be a whole number from {least} up, not {text!r}")
    return int(text)
