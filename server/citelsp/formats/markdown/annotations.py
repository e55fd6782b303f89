"""What editors add to Markdown: CriticMarkup, Pandoc's tracked changes, and Obsidian's comments and links.

A revision is read as if it were accepted.
"""

import re

from citelsp.formats.latex.source import SOFT_NEWLINE
from citelsp.formats.markdown import citations
from citelsp.formats.markdown.masking import Masking
from citelsp.prose.document import Include

_CRITIC = {"{--": re.compile(r"--\}"), "{>>": re.compile(r"<<\}"), "{~~": re.compile(r"~>")}  # drop all up to these
_CRITIC_MARK = re.compile(r"\{(?:\+\+|==)|(?:\+\+|==|~~)\}")
_BRACKETS = r"(?!)"
for _ in range(4):
    _BRACKETS = rf"\[(?:[^\[\]\\\n]++|\\.|{SOFT_NEWLINE}|{_BRACKETS})*+\]"
_DROPPED_SPAN = re.compile(
    rf"{_BRACKETS}\{{(?:[^{{}}]{{0,200}} )?\s*\.(?:deletion|deleted|del|comment-start|comment-end|comment|hidden"
    r"|content-hidden(?=\s*\}))(?![\w-])[^{}]{0,1000}\}"
)
_PER_CENTS = re.compile(r"(?<!%)%%(?!%)")
_HIGHLIGHT = re.compile(rf"(?<![\w=])==(?=[^\s=])(?:[^=\n]++|=(?!=)|{SOFT_NEWLINE})++(?<=\S)==(?![=}}])")
_WIKI_LINK = re.compile(r"\[\[(?!\d+\]|\^)([^\[\]\n|]+?)(?:\\?\|([^\[\]\n]*))?\]\](?![(\[{])")
_BLOCK_ID = re.compile(r"(?<!\S)\^[A-Za-z\d-]+(?=[ \t]*(?:\n|\Z))")


def critic_markup(scan: Masking, start: int) -> int | None:
    if closing := _CRITIC.get(opener := scan.text[start : start + 3]):
        closer = scan.search(closing, start + 3)
        if closer is None or scan.text.find(opener, start + 3, closer.start()) >= 0:
            return None  # left open
        if opener == "{>>":
            scan.remark(start, closer.end(), scan.text[start + 3 : closer.start()], comment=False)
        return scan.insert(start, closer.end())
    mark = _CRITIC_MARK.match(scan.text, start)
    return scan.insert(*mark.span()) if mark else None


def highlight(scan: Masking, start: int) -> int | None:
    if not (marked := _HIGHLIGHT.match(scan.text, start)):
        return critic_markup(scan, start)
    closer = marked.end() - 2
    scan.skips[closer] = scan.close(start, closer, marked.end(), "style")
    return scan.insert(start, start + 2)


def comment_end(scan: Masking, start: int) -> int | None:
    """Of Obsidian's %%comment%%. In MyST, each line that starts with a per cent sign is a comment of its own."""
    if not _PER_CENTS.match(scan.text, start) or not (closer := scan.search(_PER_CENTS, start + 2)):
        return None
    if scan.begins_line(closer.start()) and scan.text[closer.end() : scan.line_end(closer.end())].strip():
        return None
    return closer.end() if scan.begins_line(start) or closer.start() < scan.paragraph_end(start) else None


def comment(scan: Masking, start: int) -> int | None:
    if not (end := comment_end(scan, start)):
        return None
    scan.remark(start, end, scan.text[start + 2 : end - 2])
    return scan.insert(start, end)


def block_id(scan: Masking, start: int) -> int | None:
    name = _BLOCK_ID.match(scan.text, start)
    return scan.insert(*name.span()) if name else None


def open_bracket(scan: Masking, start: int) -> int | None:
    if span := _DROPPED_SPAN.match(scan.text, start):
        return scan.insert(*span.span())
    if not (link := _WIKI_LINK.match(scan.text, start)):
        return None
    if link[1].startswith("@"):  # the note that a reference manager's plug-in keeps on a source
        return citations.note_link(scan, link)
    if not scan.text.endswith("!", scan.start, start):
        return scan.word(*link.span(), link[2] or link[1].strip("#^").partition("#")[0].rpartition("/")[2])
    if not re.search(r"#|\.(?!md$)\w{2,10}$", link[1]):
        scan.out.events.append(Include(start - scan.start, "embed", link[1].removesuffix(".md") + ".md", optional=True))
    return scan.insert(start - 1, link.end())
