"""The settings, and the checking of them wherever they come from."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from citelsp.formats.registry import FORMATS
from citelsp.methods import METHODS
from citelsp.project.files import users_path
from citelsp.prose.lines import LINE_END

SETTINGS_FILE = "citelsp.toml"
FORMAT_VERSION = 1
# Case counts, so that a chapter called history.md or security.md is checked.
NOT_MANUSCRIPTS = (
    *("README*", "[Rr]ead[Mm]e*", "CHANGELOG*", "[Cc]hange[Ll]og*", "CONTRIBUTING*", "[Cc]ontributing.md"),
    *("LICEN[CS]E*", "[Ll]icen[cs]e.md", "CODE?OF?CONDUCT*", "code?of?conduct.md", "RELEASE*", "*_TEMPLATE.md"),
    *("CHANGES.md", "HISTORY.md", "NEWS.md", "TODO.md", "ROADMAP.md", "AUTHORS.md", "CONTRIBUTORS.md", "CITATION.md"),
    *("MAINTAINERS.md", "GOVERNANCE.md", "COPYING.md", "NOTICE.md", "INSTALL.md", "USAGE.md", "SETUP.md"),
    *("SECURITY.md", "SUPPORT.md", "AGENTS.md", "CLAUDE.md", "cran-comments.md", ".github/", "node_modules/"),
    *("*.sty", "*.cls", "*.bbl"),
)
# What a stranger's citelsp.toml may not choose: a model to load, or files to read outside the project.
_NEED_TRUST = ("model", "method", "libraries")


@dataclass(frozen=True, slots=True)
class Settings:
    """Users write the names in camelCase. docs/settings.md says what each does."""

    threshold: float | None = None
    sensitivity: Literal["low", "medium", "high"] = "medium"
    select: tuple[str, ...] = ()  # none stands for the rules that are on by default
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    method: str = "default"
    w_gen: int = 5
    heuristics: bool = False
    heuristic_departures: bool = True
    model: str | None = None
    device: str = "auto"
    check_cited: bool = False
    root: str | None = None
    citation_style: str | None = None
    skip_sections: tuple[str, ...] | None = None  # None stands for the usual ones
    ignore_files: tuple[str, ...] = NOT_MANUSCRIPTS
    libraries: tuple[str, ...] = ()
    zotero: bool = False
    severity: Literal["error", "warning", "information", "hint"] = "information"
    debounce_ms: int = 150
    inlay_hints: bool = False


class Layer(NamedTuple):
    """The valid settings from one source, and a message for each that is not valid."""

    values: tuple[tuple[str, Any], ...] = ()
    problems: tuple[str, ...] = ()

    def over(self, settings: Settings) -> Settings:
        values = dict(self.values)
        # They are two ways to say one thing, so a threshold from below must not outlive a sensitivity from above.
        if "sensitivity" in values:
            values.setdefault("threshold", None)
        if values.get("select"):  # "only these"
            values = {"extend_select": (), "ignore": ()} | values
        return replace(settings, **values)


class _Rule(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], object]


def _one_of(field: str, *choices: str) -> _Rule:
    return _Rule(field, "one of " + ", ".join(choices), lambda value: value in choices)


def _switch(field: str) -> _Rule:
    return _Rule(field, "true or false", lambda value: isinstance(value, bool))


def _whole(field: str, low: int, high: int) -> _Rule:
    return _Rule(field, f"a whole number from {low} to {high}", lambda n: type(n) is int and low <= n <= high)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _texts(field: str) -> _Rule:
    return _Rule(field, "a list of strings", lambda items: type(items) in (list, tuple) and all(map(_is_text, items)))


_RULES = {
    "threshold": _Rule("threshold", "a number from 0 to 1", lambda n: type(n) in (int, float) and 0 <= n <= 1),
    "sensitivity": _one_of("sensitivity", "low", "medium", "high"),
    "select": _texts("select"),
    "extendSelect": _texts("extend_select"),
    "ignore": _texts("ignore"),
    "method": _one_of("method", *METHODS),
    "wGen": _whole("w_gen", 1, 50_000),
    "heuristics": _switch("heuristics"),
    "heuristicDepartures": _switch("heuristic_departures"),
    "model": _Rule("model", "the path of a trained file", _is_text),
    "device": _Rule(
        "device",
        "auto, cpu, cuda, cuda:N or mps",
        lambda value: _is_text(value) and re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", value),
    ),
    "checkCited": _switch("check_cited"),
    "root": _Rule("root", "the path of a file", _is_text),
    "citationStyle": _Rule(
        "citation_style",
        "an empty citation such as ~\\citep{}, .\\cite{}, [@] or {cite:p}``",
        lambda value: _is_text(value) and any(format.style.from_setting(value) for format in FORMATS.values()),
    ),
    "skipSections": _texts("skip_sections"),
    "ignoreFiles": _texts("ignore_files"),
    "libraries": _texts("libraries"),
    "zotero": _switch("zotero"),
    "severity": _one_of("severity", "error", "warning", "information", "hint"),
    "debounceMs": _whole("debounce_ms", 0, 60_000),
    "inlayHints": _switch("inlay_hints"),
}
SETTING_FIELDS = {name: rule.field for name, rule in _RULES.items()}


def read_layer(given: Mapping[str, object], origin: str) -> Layer:
    """Check camelCase settings. None and "" mean "not set", which is how editors say it."""
    values: list[tuple[str, Any]] = []
    problems = []
    for name, value in given.items():
        rule = _RULES.get(name)
        if rule is None:
            problems.append(f"{origin}: unknown setting {name!r:.60}{_suggestion(name)}")
        elif value is None or value == "":
            continue
        elif rule.accepts(value):
            values.append((rule.field, tuple(value) if isinstance(value, list) else value))
        else:
            problems.append(f"{origin}: {name} must be {rule.expected}, not {value!r:.60}")
    return Layer(tuple(values), tuple(problems))


def read_settings_file(text: str, path: Path, *, trusted: bool) -> Layer:
    try:
        given = tomllib.loads(LINE_END.sub("\n", text))
    except (ValueError, RecursionError) as error:
        hint = "; write a string that holds a backslash in 'single quotes'" if "\\" in str(error) else ""
        return Layer(problems=(f"{path}: not valid TOML: {error}{hint}",))
    version = given.pop("version", FORMAT_VERSION)
    if type(version) is not int:
        return Layer(problems=(f"{path}: version must be a whole number without quotes, not {version!r:.20}",))
    if version != FORMAT_VERSION:
        problem = f"{path}: version is {version!r:.20}, but this citelsp reads version {FORMAT_VERSION}"
        return Layer(problems=(f"{problem}; correct it or upgrade citelsp",))
    layer = read_layer(given, str(path))
    values = {field: value for field, value in layer.values if trusted or field not in _NEED_TRUST}
    if "model" in values:
        values["model"] = str(users_path(values["model"], path.parent))
    return Layer(tuple(values.items()), layer.problems)


def _suggestion(name: str) -> str:
    known = {known.lower(): known for known in _RULES}
    close = difflib.get_close_matches(str(name).lower(), known, n=1)
    return f" (did you mean {known[close[0]]!r}?)" if close else ""
