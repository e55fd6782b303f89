"""A check of one file on the model's thread, and what it gives in the protocol's terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.lsp.protocol.client import Encoding
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.text import Text
from citelsp.lsp.protocol.translation import diagnostic, not_checked
from citelsp.lsp.state.session import Document
from citelsp.review import Span, Workspace
from citelsp.review.check import Located, locate, sift
from citelsp.review.coverage import Coverage
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.draft import Draft, Flag, prepare
from citelsp.review.judging import Predictor
from citelsp.review.stepwise import Pace, StepwiseCheck


@dataclass(frozen=True, eq=False)
class Result:
    path: Path
    document: Document | None  # None for a file that is not open
    diagnostics: list[Json]
    elsewhere: dict[Path, list[Json]] = field(default_factory=dict)  # in its bibliography's files
    found: tuple[Diagnostic, ...] = ()
    flags: tuple[Flag, ...] = ()
    complete: bool = True
    coverage: Coverage | None = None  # None for a file that is ignored or gone
    included: tuple[Path, ...] = ()

    @staticmethod
    def failed(path: Path, document: Document | None, message: str) -> "Result":
        return Result(path, document, [not_checked(Text("", "utf-16"), 0, message)], coverage=Coverage(unread=1))


def combined(results: Sequence[Result]) -> tuple[list[Diagnostic], Coverage]:
    """Each file that uses a bibliography may find the same fault in it."""
    found = {(one.code, one.path, one.span): one for result in results for one in result.found}
    return list(found.values()), Coverage.total(result.coverage for result in results if result.coverage)


def located(draft: Draft, document: Document, last: Result | None, asked: Span, exactly: bool) -> Located | None:
    """The diagnostic that a request is about, in the text as it is now."""
    return locate(draft, last.flags if last else (), bool(last and last.document is not document), asked, exactly)


class Check:
    def __init__(self, workspace: Workspace, path: Path, document: Document | None, encoding: Encoding) -> None:
        self._workspace, self._path, self._document = workspace, path, document
        self._encoding: Encoding = encoding
        self._steps: StepwiseCheck | None = None
        self.awaits_index: Draft | None = None  # all is done but what needs this draft's bibliography

    def without_model(self) -> Result | None:
        """What the other rules find, to be shown while it loads."""
        if isinstance(steps := self._begin(), Result):
            return steps
        result = self._result(steps.draft, complete=False, judged=False)
        return result if result.found else None

    def step(self, predictor: Predictor | None, pace: Pace) -> Result | None:
        if isinstance(steps := self._begin(), Result):
            return steps
        draft = steps.draft
        judged = steps.step(predictor, pace) if predictor else draft
        is_done = steps.is_done or not predictor
        if is_done and not draft.bibliography_ready:
            self.awaits_index = draft
        return self._result(judged, is_done and draft.bibliography_ready, bool(predictor)) if judged else None

    def _begin(self) -> StepwiseCheck | Result:
        if self._steps is None:
            try:
                draft = prepare(self._workspace, self._path)
            except CitelspError as error:
                return Result.failed(self._path, self._document, str(error))
            self._steps = StepwiseCheck(draft, self._document.edited_at if self._document else None)
        return self._steps

    def _result(self, draft: Draft, complete: bool, judged: bool) -> Result:
        (found, dismissed), severity, document = sift(draft), draft.settings.severity, self._document
        translated: dict[Path, list[Json]] = {}
        for path in {draft.path, *(one.path for one in found), *(one.path for one in draft.notices)}:
            is_own = path == draft.path
            text = document.text if document and is_own else Text.of(draft.lines(path), self._encoding)
            uri = document.uri if document and is_own else path.as_uri()
            # An editor lists no hints, so one in a file that is not open would never be seen.
            level = "hint" if is_own else "warning"
            translated[path] = [
                *(diagnostic(one, text, uri, severity) for one in found if one.path == path),
                *(not_checked(text, one.offset, one.message, level) for one in draft.notices if one.path == path),
            ]
        own, coverage = translated.pop(draft.path), Coverage.of(draft, judged, dismissed)
        included = tuple(draft.manuscript.below(draft.path)[1:])
        return Result(draft.path, document, own, translated, tuple(found), draft.flags, complete, coverage, included)
