"""Adding a work by its identifier, and searching the literature. Offering either sends nothing."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from citelsp.errors import CitelspError
from citelsp.identifiers import parse_identifier
from citelsp.lsp.protocol.capabilities import ADD_AND_CITE, CITE_RESULT, SEARCH, SEARCH_WORDS
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.translation import Edits, text_edits, workspace_edit
from citelsp.lsp.requests.commands import Call, Commands
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import located
from citelsp.review import Span
from citelsp.review.draft import Draft
from citelsp.review.inputs import Inputs
from citelsp.review.lookups import Catalogue, Work, adding, searching, spots

T = TypeVar("T")


class _Search(NamedTuple):
    path: Path
    spot: spots.Spot
    works: dict[str, Work]


def adding_action(
    draft: Draft, document: Document, spans: list[Span], offered: list[str]
) -> tuple[str, tuple[str, Json]] | None:
    """The title and the command for an identifier at one of the spans, unless a title `offered` does the same."""
    if (written := next(filter(None, (spots.identifier_at(draft, span) for span in spans)), None)) is None:
        return None
    identifier, can_cite = written.identifier, spots.at_identifier(draft, written.identifier, written.start).edits
    if known := adding.known_entry(draft.manuscript, identifier):
        is_its_key = known.key == draft.source[written.start : written.end]
        if not can_cite or is_its_key or any(known.key in title.split() for title in offered):
            return None
        title = f"Cite {known.key}"
    else:
        try:
            name = adding.shelf_of(draft.manuscript).path.name
        except CitelspError:
            name = "the bibliography"  # the command says why not
        title = f"Add to {name} and cite" if can_cite else f"Add to {name}"
    argument = {"uri": document.uri, "position": document.text.position(written.start), "identifier": str(identifier)}
    return title, (ADD_AND_CITE, argument)


class Lookups:
    def __init__(self, session: Session, checker: Checker, commands: Commands, disk: DiskWatch) -> None:
        self._session, self._checker, self._commands, self._disk = session, checker, commands, disk
        self._last: _Search | None = None
        commands.add(ADD_AND_CITE, self._add_and_cite)
        commands.add(SEARCH_WORDS, self._search_words)
        commands.add(SEARCH, self._search)
        commands.add(CITE_RESULT, self._cite_result)

    async def _add_and_cite(self, call: Call) -> Json | None:
        identifier, near = parse_identifier(call.string("identifier")), call.offset
        if identifier is None:
            raise JsonRpcInvalidParams("The identifier is not a DOI, an arXiv id or a PubMed id.")

        def must_ask(draft: Draft) -> bool:
            """Raises CitelspError, before any request, if the answer could go nowhere."""
            return not adding.known_entry(draft.manuscript, identifier) and bool(adding.shelf_of(draft.manuscript))

        def find(draft: Draft) -> adding.Addition:
            if work:
                return adding.addition_to(draft.manuscript, work)
            if known := adding.known_entry(draft.manuscript, identifier):
                return adding.Addition(known, None)
            raise CitelspError("The bibliography has changed; try again.")

        work = None
        if await self._on_draft(call, must_ask):
            work = await self._asking(call, f"Looking up {identifier}", lambda it: adding.fetch(it, identifier))
            if work is None:
                return None
        return await self._cite(call, find, lambda draft: spots.at_identifier(draft, identifier, near))

    async def _search_words(self, call: Call) -> Json:
        spot, hint = await self._spot(call)
        return {"words": await self._session.compute(lambda: searching.proposed_words(spot, hint))}

    async def _search(self, call: Call) -> Json:
        words, (spot, _) = call.string("words"), await self._spot(call)
        entries = await self._on_draft(call, lambda draft: Inputs([draft], []).references)
        answer = await self._asking(
            call, "Searching the literature", lambda it: searching.search(it, words, entries, spot.sentence.text)
        )
        results, faults = answer or ([], [])
        for fault in faults:
            self._session.client.show(fault, types.MessageType.Warning)
        self._last = _Search(call.path, spot, {str(result.identifier): result.work for result in results})
        listed = [result.as_json() | {"about": result.about} for result in results]
        return {"results": listed, "cancelled": answer is None}

    async def _cite_result(self, call: Call) -> Json:
        last = self._last
        if not last or last.path != call.path or not (work := last.works.get(call.string("id"))):
            raise CitelspError("That is not a result of the last search in this file; search again.")
        return await self._cite(call, lambda draft: adding.addition_to(draft.manuscript, work), lambda _: last.spot)

    async def _spot(self, call: Call) -> tuple[spots.Spot, str]:
        """That of the finding there, with its hint; else the cursor's."""
        document, offset = call.document, call.offset
        result = await self._checker.soon(document)

        def find(draft: Draft) -> tuple[spots.Spot, str]:
            here = located(draft, document, result, Span(offset, offset), exactly=False)
            if here and here.focused.places and (spot := spots.at_finding(draft, here.focused)):
                return spot, here.focused.places[0].hint
            return spots.at_cursor(draft, offset), ""

        return await self._on_draft(call, find)

    async def _cite(
        self, call: Call, find: Callable[[Draft], adding.Addition], place: Callable[[Draft], spots.Spot]
    ) -> Json:
        """One edit, on the text as it is now."""
        session = self._session

        def edits(draft: Draft) -> tuple[adding.Addition, Edits]:
            addition = find(draft)
            both = [*place(draft).citing(draft, addition.reference.key), *filter(None, [addition.edit])]
            return addition, text_edits(draft, both, session.client.encoding)

        while True:
            before = dict(session.documents)
            (entry, edit, warning), changes = await self._on_draft(call, edits)
            if all(session.documents.get(path) is before.get(path) for path in changes):
                break
        if changes:
            await session.client.apply_edit(f"Cite {entry.key}", workspace_edit(session, changes))
        if warning:
            session.client.show(warning, types.MessageType.Warning)
        if edit:
            session.client.show(f"Added {entry.key} to {edit.path.name}: “{entry.title}”", types.MessageType.Info)
        return {"key": entry.key, "title": entry.title, "added": edit and session.uri(edit.path)}

    async def _on_draft(self, call: Call, work: Callable[[Draft], T]) -> T:
        outcome = await self._session.with_draft(call.document, lambda draft: (work(draft),))
        if outcome is None:
            raise CitelspError(f"{call.path.name} cannot be read.")
        return outcome[0]

    async def _asking(self, call: Call, title: str, question: Callable[[Catalogue], T]) -> T | None:
        """On a thread of its own, so that no other request waits for it. None if the user cancels it."""
        catalogue, answers = Catalogue(), list[T]()

        def ask() -> None:
            with catalogue:
                answers.append(question(catalogue))

        try:
            await self._commands.cancellably(call, title, lambda _: asyncio.to_thread(ask))
        finally:
            catalogue.cancel()
        self._disk.look()
        return answers[0] if answers else None
