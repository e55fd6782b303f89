"""Puts the server together. The event loop changes state; threads compute on immutable snapshots of it."""

from citelsp.lsp.protocol.capabilities import ADD_ENTRY
from citelsp.lsp.protocol.client import Client
from citelsp.lsp.protocol.connection import Json
from citelsp.lsp.requests.code_actions import CodeActions
from citelsp.lsp.requests.commands import Commands
from citelsp.lsp.requests.completion import Completion
from citelsp.lsp.requests.dismissals import Dismissals
from citelsp.lsp.requests.hover import Hover
from citelsp.lsp.requests.inlay_hints import InlayHints
from citelsp.lsp.requests.library_entries import add_entry
from citelsp.lsp.requests.lookups import Lookups
from citelsp.lsp.requests.project_check import ProjectCheck
from citelsp.lsp.state.disk_watch import DiskWatch
from citelsp.lsp.state.editor_settings import EditorSettings
from citelsp.lsp.state.notebooks import Notebooks
from citelsp.lsp.state.session import Session
from citelsp.lsp.state.synchronization import Synchronization
from citelsp.lsp.state.zotero_watch import ZoteroWatch
from citelsp.lsp.worker.checker import Checker
from citelsp.lsp.worker.models import Models
from citelsp.lsp.worker.publishing import Diagnostics
from citelsp.lsp.worker.status import Status
from citelsp.lsp.worker.summaries import Summaries


def start(client: Client, initialize: Json) -> None:
    """Each part registers its own handlers, which keep it alive."""
    session = Session(client)
    models = Models(client)
    checker = Checker(session, models)
    disk = DiskWatch(session, checker)
    disk.also_look = ZoteroWatch(session, checker).look
    commands = Commands(session, disk)
    settings = EditorSettings(session, checker, commands, initialize, disk.also_look)
    Status(session, checker, models)
    Notebooks(session, Synchronization(session, checker, disk, models))
    Diagnostics(session, checker)
    Summaries(session, checker)
    commands.add(ADD_ENTRY, add_entry)
    CodeActions(session, checker, disk)
    Completion(session, disk)
    Hover(session, checker)
    InlayHints(session, checker)
    Lookups(session, checker, commands, disk)
    Dismissals(session, commands, disk)
    ProjectCheck(session, checker, commands, models, disk)

    def initialized(_: Json) -> None:
        settings.connect()
        disk.connect()

    client.connection.on("initialized", initialized)
