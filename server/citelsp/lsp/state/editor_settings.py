"""The editor's settings and workspace folders, as they are at the start and as they change."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lsprotocol import types

from citelsp.lsp.protocol.capabilities import STRICTNESS
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.protocol.uris import path_of
from citelsp.lsp.requests.commands import Call, Commands
from citelsp.lsp.state.session import Session
from citelsp.lsp.worker.checker import Checker
from citelsp.review import SETTING_FIELDS, Layer, absolute, read_layer, users_path

_SECTION = "citelsp"
# These share the section with ours, but concern the client.
_NOT_SETTINGS = frozenset({"trusted", "trace", "server", "install"})
_FIRST_ANSWER_SECONDS = 2.0


class EditorSettings:
    def __init__(
        self, session: Session, checker: Checker, commands: Commands, initialize: Json, on_change: Callable[[], None]
    ) -> None:
        self._session, self._checker, self._on_change = session, checker, on_change
        self._options = _section(initialize.get("initializationOptions"))
        self._configured: Json = {}
        self._asking: asyncio.Task[None] | None = None
        trusted = self._options.get("trusted") is not False
        session.workspace = replace(session.workspace, folders=_folders(initialize), trusted=trusted)
        self._apply({})
        session.client.connection.on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, self._changed)
        session.client.connection.on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._folders_changed)
        commands.add(STRICTNESS, self._strictness)

    def connect(self) -> None:
        client = self._session.client
        if client.can("workspace.didChangeConfiguration.dynamicRegistration"):
            registration = {
                "id": "citelsp-settings",
                "method": types.WORKSPACE_DID_CHANGE_CONFIGURATION,
                "registerOptions": {"section": _SECTION},
            }
            client.tell(types.CLIENT_REGISTER_CAPABILITY, {"registrations": [registration]})
        if self._ask():
            self._checker.hold(_FIRST_ANSWER_SECONDS)  # rather than load the wrong model, or flash the wrong findings

    def _changed(self, params: Json) -> None:
        if self._asking:
            self._asking.cancel()
        given = params.get("settings")
        if isinstance(given, dict) and (_SECTION in given or given.keys() & SETTING_FIELDS.keys()):
            self._apply(_section(given))
        elif not self._ask():
            self._checker.hold(0)

    def _ask(self) -> bool:
        async def ask() -> None:
            asked = {"items": [{"section": _SECTION}]}
            _, answer = await self._session.client.ask(types.WORKSPACE_CONFIGURATION, asked)
            if isinstance(answer, list) and answer:
                self._apply(_section(answer[0]))
            self._checker.hold(0)

        can = self._session.client.can("workspace.configuration")
        self._asking = asyncio.create_task(ask()) if can else None
        return can

    def _apply(self, configured: Json) -> None:
        self._configured, options = configured, dict(self._options)
        if configured.get("sensitivity"):  # the two say one thing, so the older must not outlive the newer
            options.pop("threshold", None)
        given = {name: value for name, value in (options | configured).items() if name not in _NOT_SETTINGS}
        layer = self._with_model_found(read_layer(given, "the editor's settings"))
        if layer != self._session.workspace.overrides:
            self._session.workspace = replace(self._session.workspace, overrides=layer)
            self._on_change()
            self._checker.recheck_all()
        for problem in layer.problems:
            self._session.client.show_once(problem, types.MessageType.Warning)
        self._checker.hold(0)

    def _with_model_found(self, layer: Layer) -> Layer:
        """A relative path means one in the workspace, wherever the editor has started the server."""
        workspace, values = self._session.workspace, dict(layer.values)
        written = values.pop("model", None)
        if written is None or not workspace.folders or written.startswith("~") or Path(written).is_absolute():
            return layer
        model = users_path(written, workspace.folders[0])
        if workspace.trusted:
            return layer._replace(values=(*values.items(), ("model", str(model))))
        return Layer(tuple(values.items()), (*layer.problems, f"{model} is not loaded until the workspace is trusted"))

    def _folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        kept = [folder for folder in self._session.workspace.folders if folder not in removed]
        added = filter(None, (path_of(folder.uri) for folder in params.event.added))
        self._session.workspace = replace(self._session.workspace, folders=tuple(dict.fromkeys([*kept, *added])))
        self._apply(self._configured)
        self._checker.recheck_all()

    async def _strictness(self, call: Call) -> Json:
        settings = self._session.settings(call.path)
        return {"sensitivity": settings.sensitivity, "threshold": settings.threshold}


def _section(given: object) -> Json:
    """Some clients send our section, and some what holds it."""
    section = given.get(_SECTION, given) if isinstance(given, dict) else None
    return section if isinstance(section, dict) else {}


def _folders(initialize: Json) -> tuple[Path, ...]:
    listed = initialize.get("workspaceFolders")
    uris = [folder.get("uri") for folder in listed if isinstance(folder, dict)] if isinstance(listed, list) else []
    paths = [path_of(uri) for uri in uris or [initialize.get("rootUri")] if isinstance(uri, str)]
    if not paths and isinstance(root := initialize.get("rootPath"), str):
        return (absolute(root),)
    return tuple(filter(None, paths))
