"""The terms and acronyms of glossaries, glossaries-extra, acronym and acro."""

import re

from citelsp.formats.latex import macros
from citelsp.formats.latex.defining import define
from citelsp.formats.latex.reader import Handler, Reader
from citelsp.formats.latex.source import Cursor
from citelsp.formats.latex.vocabulary import pairs
from citelsp.prose.definitions import Macro

# The form that each field gives. In acro, an ending may stand for a plural.
_FORMS = pairs(
    """text=short short=short name=name plural=shorts shortplural=shorts short-plural-form=shorts long=long
    longplural=longs long-plural-form=longs first=first firstplural=firsts description=desc descriptionplural=descs
    symbol=symbol short-plural=short+ long-plural=long+"""
)
_PLUS = re.compile(r"\+(?=[\[{])")
_INSERT = re.compile(r"\[([\w'’ -]{0,20})\]")


def _fields(reader: Reader, cursor: Cursor, key: Cursor, fields: Cursor | None) -> None:
    for field, value in fields.settings() if fields else ():
        if field in _FORMS:
            define(reader, cursor, f"{_FORMS[field]}:{key.code}", Macro(value.code))


def _acronym(reader: Reader, cursor: Cursor) -> None:
    fields, plural = None, "s" * cursor.command.endswith("plural")
    if cursor.command in ("newacronym", "newabbreviation"):
        fields, key, short, long = cursor.arguments("oggg")
    else:
        key, short, long = cursor.arguments("gog")
    if key and long:
        if short or not plural:
            define(reader, cursor, f"short{plural}:{key.code}", Macro((short or key).code))
        define(reader, cursor, f"long{plural}:{key.code}", Macro(long.code))
        _fields(reader, cursor, key, fields)


def _entry(reader: Reader, cursor: Cursor) -> None:
    if cursor.command.startswith("glsxtr"):
        fields, key, name = cursor.arguments("ogg")
        if key and name:
            define(reader, cursor, f"name:{key.code}", Macro(name.code))
    else:
        key, fields = cursor.arguments("sgll" if cursor.command.startswith("long") else "sgl")[1:3]
    if key:
        _fields(reader, cursor, key, fields)


def _form(reader: Reader, key: str, form: str, plural: bool) -> str:
    """Failing that form, the usual one; for an entry that is not at hand, its key."""

    def field(name: str) -> str | None:
        macro = reader.out.lookup(f"{name}:{key}")
        return macro.body if macro else None

    if plural and (irregular := field(f"{form}s") or (not field(form) and field("shorts"))):
        return irregular
    text = next(filter(None, map(field, (form, "short", "name"))), key.rpartition(":")[2].replace("_", " "))
    ending = field(f"{form}+") if plural else ""
    return text + ("s" if ending is None else ending)


def _use(reader: Reader, cursor: Cursor) -> None:
    cursor.take(_PLUS)
    command, key = cursor.command, cursor.arguments("sog")[-1]
    if key is None:
        return
    name = re.sub("^(?:i(?=ac)|[cdpr](?=gls))", "", command.lower())
    plural = name.endswith(("pl", "p", "plural"))
    form = next((form for form in ("long", "name", "first", "desc", "symbol") if form in name), "short")
    text = _form(reader, key.code, "long" if name.startswith("acl") else form, plural)
    is_full = name.startswith("acf") or "full" in name
    if (is_full or form == "first") and reader.out.lookup(f"long:{key.code}"):
        text = f"{_form(reader, key.code, 'long', plural)} ({_form(reader, key.code, 'short', plural)})"
    if command.lower().startswith("iac"):
        text = f"{'an' if text[:1].lower() in 'aeiou' else 'a'} {text}"
    if name.startswith(("gls", "acr")) and (insert := cursor.take(_INSERT)):
        text += insert[1]
    if command.startswith(("GLS", "ACR")) and "\\" not in text:
        text = text.upper()
    macros.read_text(reader, cursor, text[:1].upper() + text[1:] if not command.islower() else text)


def _own_words(reader: Reader, cursor: Cursor) -> None:
    reader.read(cursor.arguments("sogg")[-1])
    reader.out.group(*cursor.span, "sealed")


_FIELDS = "text first plural firstplural name desc descplural symbol short shortpl long longpl full fullpl".split()
_USES = [
    *(prefix + field for prefix in ("gls", "glsentry", "glsxtr", "glsfmt", "acr") for field in _FIELDS),
    *"gls glspl ac acp acs acsp acl aclp acf acfp acsu aclu acfi iac iacs iacl".split(),
]
_SPELLINGS = [spelt for name in _USES for spelt in (name, name.capitalize(), name[:3].upper() + name[3:])]
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys("newacronym newabbreviation acro acrodef newacro".split(), _acronym),
    **dict.fromkeys("acroplural acrodefplural newacroplural".split(), _acronym),
    **dict.fromkeys("newglossaryentry provideglossaryentry DeclareAcronym".split(), _entry),
    **dict.fromkeys("longnewglossaryentry longprovideglossaryentry glsxtrnewsymbol glsxtrnewnumber".split(), _entry),
}
CONVENTIONS: dict[str, Handler] = {
    **dict.fromkeys((*_SPELLINGS, *"cgls cGls cglspl cGlspl rgls rGls dgls pgls glshyperlink".split()), _use),
    **dict.fromkeys(("glsdisp", "glslink", "Glsdisp", "Glslink"), _own_words),
}
