"""Puts the server together. The event loop changes state; threads compute on immutable snapshots of it."""

from citelsp.lsp.checker import Checker
from citelsp.lsp.client import Client
from citelsp.lsp.code_actions import CodeActions
from citelsp.lsp.commands import Commands
from citelsp.lsp.completion import Completion
from citelsp.lsp.configuration import Configuration
from citelsp.lsp.connection import Json
from citelsp.lsp.diagnostics import Diagnostics
from citelsp.lsp.disk_watch import DiskWatch
from citelsp.lsp.dismissals import Dismissals
from citelsp.lsp.hover import Hover
from citelsp.lsp.inlay_hints import InlayHints
from citelsp.lsp.models import Models
from citelsp.lsp.project_check import ProjectCheck
from citelsp.lsp.references import References
from citelsp.lsp.session import Session
from citelsp.lsp.status import Status
from citelsp.lsp.synchronization import Synchronization


def start(client: Client, initialize: Json) -> None:
    """Each part registers its own handlers, which keep it alive."""
    session = Session(client)
    models = Models(client)
    checker = Checker(session, models)
    disk = DiskWatch(session, checker)
    commands = Commands(session, disk)
    configuration = Configuration(session, checker, commands, initialize)
    Status(session, checker, models)
    Synchronization(session, checker, disk, models)
    Diagnostics(session, checker)
    References(session, checker, commands)
    CodeActions(session, checker, disk)
    Completion(session, disk)
    Hover(session, checker)
    InlayHints(session, checker)
    Dismissals(session, commands, disk)
    ProjectCheck(session, checker, commands, models)

    def initialized(_: Json) -> None:
        configuration.connect()
        disk.connect()

    client.connection.on("initialized", initialized)
