"""Quick fixes, made on the current text."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from citelsp.lsp.capabilities import ADD_ENTRY, DISMISS, PLACE_CURSOR, SWITCH_OFF_FILE, UNDO_DISMISSAL
from citelsp.lsp.check import Result
from citelsp.lsp.checker import Checker
from citelsp.lsp.connection import Json
from citelsp.lsp.disk_watch import DiskWatch
from citelsp.lsp.locating import Located, locate
from citelsp.lsp.references import entry_edit
from citelsp.lsp.session import Document, Session
from citelsp.lsp.translation import diagnostic, text_edit, workspace_edit
from citelsp.prose.sentence import Span
from citelsp.review.draft import Draft
from citelsp.review.fixes import can_cite, fix
from citelsp.review.suggestions import Suggestion, quick_fixes, suggest


class _Action(NamedTuple):
    title: str
    edits: dict[Path, Json] | None = None
    command: tuple[str, Json] | None = None
    answers: Json | None = None  # the diagnostic


class CodeActions:
    def __init__(self, session: Session, checker: Checker, disk: DiskWatch) -> None:
        self._session, self._checker, self._disk = session, checker, disk
        self._places_cursor = session.client.can("experimental.citelsp.placeCursor")
        session.client.connection.on(types.TEXT_DOCUMENT_CODE_ACTION, self._answer)

    async def _answer(self, params: types.CodeActionParams) -> list[Json]:
        document = self._session.manuscript(params.text_document.uri)
        only = params.context.only
        if document is None or (only and not {types.CodeActionKind.QuickFix, types.CodeActionKind.Empty} & {*only}):
            return []
        self._disk.glance()
        asked = Span(document.text.offset(params.range.start), document.text.offset(params.range.end))
        result = await self._checker.soon(document)
        before = dict(self._session.documents)
        actions = await self._session.with_draft(document, lambda draft: self._actions(draft, document, result, asked))
        edited = (path for action in actions or [] for path in action.edits or ())
        if any(self._session.documents.get(path) is not before.get(path) for path in edited):
            return []  # typed on meanwhile, so the edits could land in the wrong place
        return [self._translate(action) for action in actions or []]

    def _actions(self, draft: Draft, document: Document, result: Result | None, asked: Span) -> list[_Action]:
        located = locate(draft, document, result, asked, exactly=False)
        if located is None:
            return _undoing(draft, document, asked)
        finding, place = located
        ranked = quick_fixes(suggest(draft, place.insert_at))
        actions = [_citing(draft, document, located, fit) for fit in ranked if can_cite(draft, finding, fit.key)]
        if finding.citation is None:
            dismissal = DISMISS, {"uri": document.uri, "sentence": finding.sentence.text}
            actions += [
                self._empty(draft, document, located),
                _Action("This sentence does not need a citation", command=dismissal),
                _Action("Switch citelsp off for this file", command=(SWITCH_OFF_FILE, {"uri": document.uri})),
            ]
        answers = diagnostic(finding, document.text, document.uri, draft.settings.severity)
        return [action._replace(answers=answers) for action in actions]

    def _empty(self, draft: Draft, document: Document, located: Located) -> _Action:
        start, end, new, cursor = fix(draft, located.finding, place=located.place)
        position = document.text.replaced(start, end, new).position(start + cursor)
        command = (PLACE_CURSOR, {"uri": document.uri, "position": position}) if self._places_cursor else None
        return _Action("Insert an empty citation", {document.path: text_edit(document.text, start, end, new)}, command)

    def _translate(self, action: _Action) -> Json:
        """None is `isPreferred`: editors apply such a fix unasked."""
        translated: Json = {"title": action.title, "kind": types.CodeActionKind.QuickFix}
        if action.answers:
            translated["diagnostics"] = [action.answers]
        if action.edits:
            translated["edit"] = workspace_edit(self._session, action.edits)
        if action.command:
            name, argument = action.command
            translated["command"] = {"title": action.title, "command": name, "arguments": [argument]}
        return translated


def _citing(draft: Draft, document: Document, located: Located, suggestion: Suggestion) -> _Action:
    start, end, new, _ = fix(draft, located.finding, [suggestion.key], located.place)
    title, edits = f"Cite {suggestion.label}", {document.path: text_edit(document.text, start, end, new)}
    if not suggestion.external:
        return _Action(title, edits)
    entry = entry_edit(draft, suggestion.reference, document.text.encoding)
    if isinstance(entry, str):  # the command gives that advice
        return _Action(title, edits, (ADD_ENTRY, {"uri": document.uri, "key": suggestion.key}))
    return _Action(title, edits | entry)


def _undoing(draft: Draft, document: Document, asked: Span) -> list[_Action]:
    for sentence in (draft.sentences[index] for index in draft.dismissed):
        if sentence.start <= asked.end and asked.start <= sentence.end:
            command = UNDO_DISMISSAL, {"uri": document.uri, "sentence": sentence.text}
            return [_Action("Check this sentence for citations again", command=command)]
    return []
