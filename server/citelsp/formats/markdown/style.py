"""Writing Pandoc's [@key] and MyST's {cite:p}`key`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citelsp.formats.style import SETTING_START, Filling, Style, reminder_span
from citelsp.prose.marks import NO_BREAK
from citelsp.prose.placement import Placement
from citelsp.prose.sentence import Citation, Sentence

PANDOC = "[@]"
_SETTING = re.compile(SETTING_START + r"(?P<command>\[@\]|\{(?:foot)?cite(?::[a-z]+)?\})(?:``)?")
_ROLE_KEY = re.compile(r"[^\s,;`{}]+")
# Pandoc's manual: punctuation may stand only singly and inside a key, unless the key is in braces.
_BARE_KEY = re.compile(r"\w+(?:[:.#$%&\-+?~/]\w+)*")
_AFTER_A_KEY = re.compile(rf"(?<!\w)@{_BARE_KEY.pattern}\Z")
_QUOTED_KEY = re.compile(r"[^\s{}\[\];`<>\\]+")


class MarkdownStyle(Style):
    asides = (PANDOC, "{cite}", "{cite:p}", "{cite:ps}", "{footcite}", "{footcite:p}", "{footcite:ps}")
    aside_for = {"@": PANDOC} | {f"{{{role}:t}}": f"{{{role}:p}}" for role in ("cite", "footcite")}

    @classmethod
    def from_setting(cls, setting: str) -> Style | None:
        match = _SETTING.fullmatch(setting)
        return match and cls(match["command"], " " if match["space"] or not match["stop"] else "", bool(match["stop"]))

    def holds(self, key: str) -> bool:
        return key.isprintable() and bool((_QUOTED_KEY if self.command == PANDOC else _ROLE_KEY).fullmatch(key))

    def written(self, keys: Sequence[str]) -> str:
        listed = super().written(keys)
        if self.command != PANDOC:
            return listed
        return "; ".join(f"@{key}" if _BARE_KEY.fullmatch(key) else f"@{{{key}}}" for key in keys) or "@"

    def citation(self, keys: Sequence[str] = ()) -> str:
        written = self.written(keys)
        return f"{self.space}[{written}]" if self.command == PANDOC else f"{self.space}{self.command}`{written}`"

    def annotated(self, keys: Sequence[str], before: str, after: str) -> str | None:
        if self.command != PANDOC:
            return None  # in a role, only recent versions of the tools read notes
        return f"{self.space}[{f'{before} '.lstrip()}{self.written(keys)}{f', {after}' if after else ''}]"

    def narrative(self, keys: Sequence[str], after: str = "") -> str | None:
        if self.command == PANDOC:
            return None if keys[1:] else f"{self.written(keys)}{f' [{after}]' if after else ''}"
        return None if after else f"{self.command.rstrip('}').partition(':')[0]}:t}}`{self.written(keys)}`"

    def placed(self, source: str, sentence: Sentence, placement: Placement) -> tuple[int, Style]:
        """Directly after some characters, a bracket would be read as an image, a link or a footnote."""
        offset, _ = super().placed(source, sentence, placement)
        if self.command == PANDOC and _AFTER_A_KEY.search(source, max(0, offset - 100), offset):
            return offset, replace(self, space=NO_BREAK)  # or Pandoc takes it for a part of the @fig-a before it
        return offset, replace(self, space=" ") if source[offset - 1] in "!]^\\)}`$" else self

    def fill(self, source: str, citation: Citation, keys: Sequence[str]) -> Filling:
        start, end = reminder_span(source, citation) or citation.keys_span
        if source.endswith("@{", 0, start) and source.startswith("}", end):
            start, end = start - 1, end + 1
        text = self.written(keys).removeprefix("@" if source.endswith("@", 0, start) else "")
        return Filling(start, end, text, len(text))
