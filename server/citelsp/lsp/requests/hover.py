"""A finding's confidence, and the likely references. It is short, as an editor's own actions come below it."""

import re

from lsprotocol import types

from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import Result, located
from citelsp.review import Span
from citelsp.review.draft import Draft
from citelsp.review.suggestions import Suggestion, candidates, quick_fixes

# What could start emphasis, code, a link, an image, HTML, an entity, maths, an icon or a bare address.
_MARKUP = re.compile(r"[\\`*_\[\]<>&$~|#@!]|:(?=//)|(?<=www)\.")


class Hover:
    def __init__(self, session: Session, checker: Checker) -> None:
        self._session, self._checker = session, checker
        formats = session.client.capability("textDocument.hover.contentFormat")
        self._markdown = isinstance(formats, list) and "markdown" in formats
        session.client.connection.on(types.TEXT_DOCUMENT_HOVER, self._answer)

    async def _answer(self, params: types.HoverParams) -> Json | None:
        document = self._session.manuscript(params.text_document.uri)
        if document is None:
            return None
        offset = document.text.offset(params.position)
        result = await self._checker.soon(document)
        return await self._session.with_draft(document, lambda draft: self._hover(draft, document, result, offset))

    def _hover(self, draft: Draft, document: Document, result: Result | None, offset: int) -> Json | None:
        here = located(draft, document, result, Span(offset, offset), exactly=True)
        if here is None:
            return None
        found = here.focused
        heading = found.rule.title + ("" if found.confidence is None else f", {found.confidence:.0%} confidence")
        lines = [f"**{heading}**" if self._markdown else heading]
        if not found.places:
            lines += ["", self._plain(found.message)]
        elif ranked := candidates(draft, found.places[0]):
            likely = [self._line(candidate, explained=not rank) for rank, candidate in enumerate(quick_fixes(ranked))]
            lines += ["", *(likely or ["Nothing in the bibliography fits well."])]
        contents = {"kind": "markdown" if self._markdown else "plaintext", "value": "\n".join(lines)}
        return {"contents": contents, "range": document.text.range(*found.span)}

    def _line(self, candidate: Suggestion, explained: bool) -> str:
        facts = ", ".join((candidate.key, f"{candidate.score:.0%}", *["from a library"] * candidate.external))
        reason = f": {candidate.reason}" if explained and candidate.reason else ""
        return "- " + self._plain(f"{candidate.label} ({facts}){reason}")

    def _plain(self, text: str) -> str:
        line = " ".join(text.split())
        return _MARKUP.sub(r"\\\g<0>", line) if self._markdown else line
