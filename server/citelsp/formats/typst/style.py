"""Writing @key and #cite(<key>)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citelsp.formats.style import SETTING_START, Filling, Style
from citelsp.formats.typst.parser import LABEL, REFERENCE
from citelsp.prose.placement import Placement
from citelsp.prose.sentence import Citation, Sentence

AT, CALL = "@", "cite"
_SETTING = re.compile(SETTING_START + r"(?P<command>@|#cite\(<>\))")
_EXTENDS_A_KEY = re.compile(r"[.:]*[\w-]|\[")
_EXTENDS_A_CALL = re.compile(r"[(\[;]|\.(?:[^\W\d_]|_[\w-])")


class TypstStyle(Style):
    spaces = (" ", "~")
    asides = (AT, CALL)
    aside_for = dict.fromkeys([f"{CALL}:prose"], AT)

    @classmethod
    def from_setting(cls, setting: str) -> Style | None:
        if not (match := _SETTING.fullmatch(setting)) or "\\" in match["space"]:
            return None
        return cls(
            AT if match["command"] == AT else CALL, match["space"] or " " * (not match["stop"]), bool(match["stop"])
        )

    def holds(self, key: str) -> bool:
        return key.isprintable() and bool(re.fullmatch(r'[^\s"\\]+', key))

    def written(self, keys: Sequence[str]) -> str:
        super().written(keys)
        return " ".join(map(self._one, keys or [""]))

    def citation(self, keys: Sequence[str] = ()) -> str:
        written = self.written(keys)
        return self.space + written + self.wrapping[1] * written.endswith(")")

    def annotated(self, keys: Sequence[str], before: str, after: str) -> str | None:
        if before or len(keys) != 1:
            return None
        return (
            f"{self.space}{self._call(keys[0], after)};"
            if self.wrapping[1]
            else self.space + self._noted(keys[0], after)
        )

    def narrative(self, keys: Sequence[str], after: str = "") -> str | None:
        return " ".join(self._call(key, after, ', form: "prose"') for key in keys) + self.wrapping[1]

    @property
    def tail(self) -> int:
        return 0 if self.command == AT else len(">)" + self.wrapping[1])

    def placed(self, source: str, sentence: Sentence, placement: Placement) -> tuple[int, Style]:
        offset, _ = super().placed(source, sentence, placement)
        style = self.before(source, max(offset, placement.word.end))
        # Directly after a link, a citation would be part of its address.
        return offset, replace(style, space=" ") if "://" in source[max(0, offset - 300) : offset].split(" ")[
            -1
        ] else style

    def before(self, source: str, offset: int) -> "TypstStyle":
        """So that it does not swallow what follows: `@key._` has the key "key._", and a call takes a semicolon."""
        command = CALL if _EXTENDS_A_KEY.match(source, offset) else self.command
        return replace(self, command=command, wrapping=("", ";" * bool(_EXTENDS_A_CALL.match(source, offset))))

    def fill(self, source: str, citation: Citation, keys: Sequence[str]) -> Filling:
        start, end = citation.keys_span
        key = keys[0] if keys else ""
        is_bare = re.fullmatch(REFERENCE if source[start - 1] == AT else LABEL, key) or not key
        if len(keys) < 2 and source[start - 1] in '@<"' and (is_bare or source[start - 1] == '"'):
            super().written(keys)
            if source[start - 1] != AT or not _EXTENDS_A_KEY.match(source, end) or end < citation.end:
                return Filling(start, end, key, len(key))
        style = replace(self, space="").before(source, citation.end)
        text = style.citation(keys)
        if source[citation.start] not in "#@":  # in code
            text = f"[{text}]"
        return Filling(citation.start, citation.end, text, len(text) - style.tail)

    def _one(self, key: str) -> str:
        if self.command == AT and re.fullmatch(f"(?:{REFERENCE})?", key):
            return f"@{key}"
        return self._call(key)

    def _noted(self, key: str, note: str) -> str:
        return f"{written}[{note}]" if (written := self._one(key)).startswith(AT) else self._call(key, note)

    def _call(self, key: str, note: str = "", more: str = "") -> str:
        label = f"<{key}>" if re.fullmatch(f"(?:{LABEL})?", key) else f'label("{key}")'
        return f"#cite({label}{f', supplement: [{note}]' * bool(note)}{more})"
