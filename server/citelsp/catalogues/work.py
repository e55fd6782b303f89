"""What a catalogue says of a work."""

import re
from typing import Any, NamedTuple

from citelsp.record import Record, cleaned, date_parts

GROUP = re.compile(  # in the name of an author that is no person
    r"\b(?:collaborat\w+|consortium|team|group|project|(?-i:AI)|labs?|research|committee|council|investigators|network"
    r"|organi[sz]ation|institute|society|association|initiative)\b",
    re.IGNORECASE,
)
_RETRACTED = re.compile(r"(?:RETRACTED|WITHDRAWN|Retracted|Withdrawn)(?: (?i:article|chapter))?: *|\[Retracted\] *")
_MATHS = re.compile(r"(\$\$?)(?!\s)([^$]{1,80})(?<!\s)\1(?!\d)")
_FONT = re.compile(r"\\(?:math[a-z]+|text(?:rm|it|bf|sc)?|operatorname|boldsymbol|rm|it|bf|cal)\b\s*|\\[,;! ]")
_COMMAND = re.compile(r"\\([a-zA-Z]+)\s*")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|([^{}]))")


class Work(NamedTuple):
    record: Record
    cited_by: int | None = None
    years: tuple[int, ...] = ()  # each is right: a paper is often online in one year and in print in the next
    retracted: bool = False
    notice: str = ""  # the DOI of the retraction
    published_as: str = ""  # for a preprint, the paper's DOI or else its journal reference

    @staticmethod
    def of(item: dict[str, Any], dates: tuple[object, ...] = (), retracted: bool = False) -> "Work":
        record = cleaned(item)
        if "title" in record:
            record["title"] = _MATHS.sub(_as_text, record["title"])
        years = {year for date in (item.get("issued"), *dates) for year in date_parts(date)[:1]}
        marked = bool(_RETRACTED.match(record.get("title", "")))
        return Work(record, years=tuple(sorted(years)), retracted=retracted or marked)


def without_retraction_mark(title: str) -> str:
    return title[mark.end() :] if (mark := _RETRACTED.match(title)) else title


def _as_text(maths: re.Match[str]) -> str:
    r"""$\Lambda$CDM and CO$_2$. No TeX from a service is passed on as TeX, so a harder formula stays as it is typed."""
    from pylatexenc.latex2text import get_default_latex_context_db

    def symbol(command: re.Match[str]) -> str:
        known = get_default_latex_context_db().get_macro_spec(command[1])
        text = known and known.simplify_repl
        return text if isinstance(text, str) and len(text) == 1 else command[0]

    def script(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{found[2] or found[3] or ''}</{tag}>"

    text = _SCRIPT.sub(script, _COMMAND.sub(symbol, _FONT.sub("", maths[2])))
    return maths[0] if "\\" in text else text.replace("{", "").replace("}", "")
