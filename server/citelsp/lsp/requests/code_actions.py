"""Quick fixes, made on the current text."""

from functools import partial
from typing import NamedTuple

from lsprotocol import types

from citelsp.lsp.protocol.capabilities import (
    ADD_ENTRY,
    CITE_HERE,
    DISMISS,
    PLACE_CURSOR,
    SEARCH_LITERATURE,
    SWITCH_OFF_FILE,
    SWITCH_ON_FILE,
    UNDO_DISMISSAL,
)
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.translation import Edits, diagnostic, text_edits, workspace_edit
from citelsp.lsp.requests.lookups import adding_action
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.session import Document, Session
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.result import Result, located
from citelsp.review import Span
from citelsp.review.anywhere import cite_here
from citelsp.review.check import Located
from citelsp.review.diagnostic import Diagnostic, Fix
from citelsp.review.draft import Draft
from citelsp.review.silencing import is_switched_off


class _Action(NamedTuple):
    title: str
    edits: Edits | None = None
    command: tuple[str, Json] | None = None
    answers: Json | None = None  # the diagnostic
    kind: str = types.CodeActionKind.QuickFix


class CodeActions:
    def __init__(self, session: Session, checker: Checker, disk: DiskWatch) -> None:
        self._session, self._checker, self._disk = session, checker, disk
        self._places_cursor = session.client.can("experimental.citelsp.placeCursor")
        self._searches = session.client.can("experimental.citelsp.searchLiterature")
        session.client.connection.on(types.TEXT_DOCUMENT_CODE_ACTION, self._answer)

    async def _answer(self, params: types.CodeActionParams) -> list[Json]:
        document = self._session.manuscript(params.text_document.uri)
        kinds = _kinds_wanted(params)
        if document is None or not kinds:
            wanted = types.CodeActionKind.QuickFix in kinds
            return [self._translate(action) for action in self._in_bibliography(params)] if wanted else []
        self._disk.glance()
        asked = Span(document.text.offset(params.range.start), document.text.offset(params.range.end))
        result = await self._checker.soon(document)
        before = dict(self._session.documents)
        answer = partial(self._actions, document=document, result=result, asked=asked, kinds=kinds)
        actions = await self._session.with_draft(document, answer)
        edited = (path for action in actions or [] for path in action.edits or ())
        if any(self._session.documents.get(path) is not before.get(path) for path in edited):
            return []  # typed on meanwhile, so the edits could land in the wrong place
        return [self._translate(action) for action in actions or []]

    def _in_bibliography(self, params: types.CodeActionParams) -> list[_Action]:
        """A dismissal is kept with the manuscript, whose bibliography may lie outside its project."""
        path, actions = self._session.path(params.text_document.uri), {}
        for result in list(self._checker.results.values()):
            own = (found for found in result.found if found.path == path)
            for found, shown in zip(own, result.elsewhere.get(path, ()), strict=False):
                if params.range.start.line <= shown["range"]["start"]["line"] <= params.range.end.line:
                    actions[found.identity] = _dismissing(found, self._session.uri(result.path))._replace(answers=shown)
        return list(actions.values())

    def _actions(
        self, draft: Draft, document: Document, result: Result | None, asked: Span, kinds: list[str]
    ) -> list[_Action]:
        here, actions = None, []
        if types.CodeActionKind.QuickFix in kinds:
            here = located(draft, document, result, asked, exactly=False)
            actions = self._answering(draft, document, here) if here else _undoing(draft, document, asked)
            actions += _of_cited_entries(draft, document, result, asked)
            spans = [asked, here.focused.span] if here else [asked]
            if adding := adding_action(draft, document, spans, [action.title for action in actions]):
                answers = actions[0].answers if actions else None
                actions.insert(0, _Action(adding[0], command=adding[1], answers=answers))
        underlined = here.focused.span if here and here.focused.places else None
        if CITE_HERE in kinds and not (underlined and underlined.start <= asked.start <= asked.end <= underlined.end):
            # Beside a finding's own, further references for another place would only confuse.
            fixes = [fix for fix in cite_here(draft, asked) if not (underlined and fix.key)]
            actions += [self._fixing(draft, document, fix)._replace(kind=CITE_HERE) for fix in fixes]
        return actions

    def _answering(self, draft: Draft, document: Document, here: Located) -> list[_Action]:
        found, rule = here.diagnostic, here.diagnostic.rule
        focused = found if here.focused.span == found.span else here.focused
        actions = [self._fixing(draft, document, fix) for fix in rule.fixes(focused, draft)]
        if self._searches and here.focused.places:
            place = {"uri": document.uri, "position": document.text.position(here.focused.span.start)}
            actions.append(_Action("Search the literature…", command=(SEARCH_LITERATURE, place)))
        if rule.dismissal:
            actions += [
                _dismissing(found, document.uri),
                _Action("Switch citelsp off for this file", command=(SWITCH_OFF_FILE, {"uri": document.uri})),
            ]
        answers = diagnostic(found, document.text, document.uri, draft.settings.severity)
        return [action._replace(answers=answers) for action in actions]

    def _fixing(self, draft: Draft, document: Document, fix: Fix) -> _Action:
        command: tuple[str, Json] | None = None
        if fix.advice:  # the command gives it
            command = ADD_ENTRY, {"uri": document.uri, "key": fix.key}
        elif fix.cursor is not None and self._places_cursor:
            _, start, end, new = fix.edits[0]
            position = document.text.replaced(start, end, new).position(start + fix.cursor)
            command = PLACE_CURSOR, {"uri": document.uri, "position": position}
        return _Action(fix.title, text_edits(draft, fix.edits, document.text.encoding), command)

    def _translate(self, action: _Action) -> Json:
        """None is `isPreferred`: editors apply such a fix unasked."""
        translated: Json = {"title": action.title, "kind": action.kind}
        if action.answers:
            translated["diagnostics"] = [action.answers]
        if action.edits:
            translated["edit"] = workspace_edit(self._session, action.edits)
        if action.command:
            name, argument = action.command
            translated["command"] = {"title": action.title, "command": name, "arguments": [argument]}
        return translated


def _kinds_wanted(params: types.CodeActionParams) -> list[str]:
    """An editor asks by itself whenever the cursor moves, and would show a light bulb in every sentence."""
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    is_idle = is_unasked and params.range.start == params.range.end
    offered: list[str] = [types.CodeActionKind.QuickFix, *([] if is_idle else [CITE_HERE])]
    return [kind for kind in offered if kind.startswith(tuple(params.context.only or [""]))]


def _dismissing(found: Diagnostic, uri: str) -> _Action:
    return _Action(found.rule.dismissal or "Dismiss", command=(DISMISS, {"uri": uri, "sentence": found.identity}))


def _of_cited_entries(draft: Draft, document: Document, result: Result | None, asked: Span) -> list[_Action]:
    """At the citation too, as most editors ask us for no actions in a bibliography."""
    citations = (one for one in draft.document.citations if one.start <= asked.start <= one.end)
    keys = {key for citation in citations for key in citation.keys}
    about = (found for found in (result.found if result else ()) if found.path != draft.path and found.key in keys)
    return [_dismissing(found, document.uri)._replace(title=f"Dismiss: {found.message}") for found in about]


def _undoing(draft: Draft, document: Document, asked: Span) -> list[_Action]:
    if is_switched_off(draft):
        return [_Action("Switch citelsp on for this file", command=(SWITCH_ON_FILE, {"uri": document.uri}))]
    for sentence in (draft.sentences[index] for index in draft.dismissed):
        if sentence.start <= asked.end and asked.start <= sentence.end:
            command = UNDO_DISMISSAL, {"uri": document.uri, "sentence": sentence.text}
            return [_Action("Check this sentence for citations again", command=command)]
    return []
