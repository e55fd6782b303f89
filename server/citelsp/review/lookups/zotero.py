"""The running Zotero's library, as one more of a workspace's libraries."""

import json

from citelsp.catalogues import zotero
from citelsp.catalogues.connection import Connection
from citelsp.errors import CitelspError
from citelsp.project.bibliography import csl
from citelsp.project.bibliography.writing.keys import new_key
from citelsp.project.files import ZOTERO_LIBRARY
from citelsp.project.workspace import Workspace


def is_wanted(workspace: Workspace) -> bool:
    return bool(dict(workspace.overrides.values).get("zotero"))


class ZoteroLibrary:
    """It keeps what it last read, so that closing Zotero takes no suggestion away."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._text = ""

    def refresh(self) -> str:
        """Why it could not, or ""."""
        try:
            with Connection() as connection:
                if (stamp := zotero.stamp(connection)) != self._stamp:
                    self._text, self._stamp = json.dumps(_with_keys(zotero.library(connection))), stamp
        except CitelspError as error:
            return f"{error} Going on without Zotero."
        return ""

    def put_into(self, workspace: Workspace) -> Workspace:
        """The same workspace, if nothing changes."""
        text, there = self._text if is_wanted(workspace) else "", workspace.files.buffers.get(ZOTERO_LIBRARY)
        if text == (there.text if there else ""):
            return workspace
        return workspace.with_buffer(ZOTERO_LIBRARY, text) if text else workspace.without_buffer(ZOTERO_LIBRARY)


def with_zotero(workspace: Workspace) -> tuple[Workspace, str]:
    """For a single run; and why it is without, if it is wanted."""
    library = ZoteroLibrary()
    fault = library.refresh() if is_wanted(workspace) else ""
    return library.put_into(workspace), fault


def _with_keys(items: list[dict[str, object]]) -> list[dict[str, object]]:
    """An item's own citation key, else one that stays the same as the library grows."""
    taken = {str(item["citation-key"]).lower() for item in items if "citation-key" in item}
    for item in items:
        item["id"] = item.pop("citation-key", "")
        if not item["id"]:
            (reference,) = csl.from_items([item | {"id": "new"}], ZOTERO_LIBRARY)
            key = item["id"] = new_key(reference, (), taken, usual=("family", "year", "word"))
            taken.add(key.lower())
    return items
