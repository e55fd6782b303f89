"""What the YAML files of Quarto, MyST, Jupyter Book, bookdown and Pandoc say about a Markdown manuscript."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

import yaml

from citelsp.errors import CitelspError
from citelsp.formats.format import BuildFiles, Surroundings
from citelsp.formats.latex import LATEX
from citelsp.prose.definitions import Definitions, Macro

_NAMES = (
    *("_quarto.yml", "_quarto.yaml", "_metadata.yml", "myst.yml", "_config.yml", "_toc.yml", "_bookdown.yml"),
    *("metadata.yaml", "metadata.yml", "defaults.yaml", "_variables.yml", "_output.yml"),
)
_BIBLIOGRAPHY_KEYS = frozenset({"bibliography", "bibtex_bibfiles"})
_CHAPTER_KEYS = frozenset({"chapters", "appendices", "render", "toc", "root", "parts", "rmd_files", "input-files"})
_HEADER_KEYS = frozenset({"header-includes", "include-in-header", "in_header"})
_MORE_CONFIGURATION_KEYS = frozenset({"metadata-files", "metadata-file", "extends"})
_VARIABLE_TABLES = {"_variables.yml": (), "_config.yml": ("parse", "myst_substitutions")}
_FEW_WORDS = re.compile(r"[\w ,.-]{1,60}")
_MOST_VARIABLES = 300
_MOST_FILES = 30


def read_build_files(project: Surroundings, root: Path) -> BuildFiles:
    found, variables = BuildFiles([], [], []), []
    paths = [path for folder in project.folders_above(root) for name in _NAMES if (path := project.find(name, folder))]
    for path in paths:  # which grows as files name others
        try:
            content = _load(path, project.read(path))
        except CitelspError as error:
            found.faults.append(str(error))
            continue
        found.bibliographies.extend((path, name) for name in _strings_under(content, _BIBLIOGRAPHY_KEYS))
        variables += [(f"variable:{name}", Macro(text)) for name, text in _variables(path, content)]
        own, names = latex_header(content)
        variables += own.items()
        for header in filter(None, (project.find(name, path.parent) for name in names)):
            with suppress(CitelspError):
                variables += LATEX.outline(project.read(header)).definitions.items()
        for name in _strings_under(content, _CHAPTER_KEYS):
            found.chapters.extend(
                filter(None, (project.find(name + end, path.parent) for end in ("", ".md", ".ipynb")))
            )
        for name in _strings_under(content, _MORE_CONFIGURATION_KEYS):
            more = project.find(name, path.parent)
            if more and more.suffix in (".yml", ".yaml") and more not in paths and len(paths) < _MOST_FILES:
                paths.append(more)
    return found._replace(variables=Definitions(variables))


def latex_header(content: object) -> tuple[Definitions, list[str]]:
    """What the settings define for LaTeX, and the files that they name for more."""
    lines = list(_strings_under(content, _HEADER_KEYS))
    names = [line for line in lines if line.endswith((".tex", ".sty")) and "\\" not in line]
    return LATEX.outline("\n".join(lines)).definitions, names


def bibliographies_in(content: Mapping[str, object]) -> Iterator[str]:
    """Also under an output format, and the named ones of Pandoc's multibib filter."""
    yield from _strings_under(content, _BIBLIOGRAPHY_KEYS)
    named = _strings_under(content, frozenset(key for key in content if key.startswith("bibliography_")))
    yield from (name for name in named if name.endswith((".bib", ".json", ".yaml", ".yml")))


def _load(path: Path, text: str) -> object:
    if len(text) > 1 << 20:
        raise CitelspError(f"{path}: larger than the limit of 1 MB for a configuration file")
    try:
        # The base loader builds only strings, lists and mappings, and so passes over tags such as R's !expr.
        return next(iter(yaml.load_all(text, yaml.BaseLoader)), None)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" (see line {mark.line + 1})" if mark else ""
        raise CitelspError(f"{path}: not valid YAML{place}, so its bibliography setting is not read") from None


def _variables(path: Path, content: object) -> Iterator[tuple[str, str]]:
    """Only a few plain words each: anything else is read as a symbol, like maths."""
    table = content
    for key in _VARIABLE_TABLES.get(path.name, ("",)):
        table = table.get(key) if isinstance(table, dict) else None
    for name, value in islice(table.items(), _MOST_VARIABLES) if isinstance(table, dict) else ():
        inner = islice(value.items(), _MOST_VARIABLES) if isinstance(value, dict) else ()
        for full_name, text in [(name, value), *((f"{name}.{key}", text) for key, text in inner)]:
            if isinstance(text, str) and _FEW_WORDS.fullmatch(text):
                yield full_name, text


def _strings_under(content: object, keys: frozenset[str]) -> Iterator[str]:
    """At any depth, as each tool nests them in its own way. Aliases are visited once, however often they repeat."""
    waiting, seen = [(content, False)], set()
    while waiting:
        value, wanted = waiting.pop()
        if isinstance(value, str):
            if wanted and value:
                yield value
        elif (id(value), wanted) not in seen:
            seen.add((id(value), wanted))
            if isinstance(value, dict):
                waiting += [(item, wanted or key in keys) for key, item in reversed(value.items())]
            elif isinstance(value, list):
                waiting += [(item, wanted) for item in reversed(value)]
