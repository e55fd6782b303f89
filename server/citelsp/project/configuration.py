"""What the YAML files of Quarto, MyST, Jupyter Book, bookdown and Pandoc say about a Markdown manuscript."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from citelsp.errors import CitelspError
from citelsp.project.files import BIBLIOGRAPHY_LIMIT, MEGABYTE, absolute, users_path
from citelsp.project.notice import Notice
from citelsp.project.project import Project

_NAMES = (
    *("_quarto.yml", "_quarto.yaml", "_metadata.yml", "myst.yml", "_config.yml", "_toc.yml", "_bookdown.yml"),
    *("metadata.yaml", "metadata.yml", "defaults.yaml"),
)
_BIBLIOGRAPHY_KEYS = frozenset({"bibliography", "bibtex_bibfiles"})
_CHAPTER_KEYS = frozenset({"chapters", "appendices", "render", "toc", "root", "parts", "rmd_files", "input-files"})
_MORE_CONFIGURATION_KEYS = frozenset({"metadata-files", "metadata-file", "extends"})
_MOST_FILES = 30


class Configuration(NamedTuple):
    bibliographies: list[tuple[Path, str]]  # the file that names it, and the name
    chapters: list[Path]
    notices: list[Notice]


def read_configuration(project: Project, root: Path) -> Configuration:
    store = project.store
    found = Configuration([], [], [])
    paths = [folder / name for folder in project.folders_above(root) for name in _NAMES if store.is_file(folder / name)]
    for path in paths:  # which grows as files name others
        try:
            content = _load(path, store.read(path, BIBLIOGRAPHY_LIMIT))
        except CitelspError as error:
            found.notices.append(Notice(root, 0, str(error)))
            continue
        found.bibliographies.extend((path, name) for name in _strings_under(content, _BIBLIOGRAPHY_KEYS))
        for name in _strings_under(content, _CHAPTER_KEYS):
            found.chapters.extend(filter(store.is_file, (absolute(name + end, path.parent) for end in ("", ".md"))))
        for name in _strings_under(content, _MORE_CONFIGURATION_KEYS):
            more = users_path(name, path.parent)
            if more.suffix in (".yml", ".yaml") and more not in paths[:] and len(paths) < _MOST_FILES:
                paths += filter(store.is_file, [more])
    return found


def _load(path: Path, text: str) -> object:
    import yaml  # slow to import, and LaTeX never needs it

    if len(text) > MEGABYTE:
        raise CitelspError(f"{path}: larger than the limit of 1 MB for a configuration file")
    try:
        # The base loader builds only strings, lists and mappings, and so passes over tags such as R's !expr.
        return next(iter(yaml.load_all(text, yaml.BaseLoader)), None)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" (see line {mark.line + 1})" if mark else ""
        raise CitelspError(f"{path}: not valid YAML{place}, so its bibliography setting is not read") from None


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
