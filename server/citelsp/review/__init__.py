"""The only way from files to results. The fronts import nothing below it, so the values that they pass are here too."""

from citelsp.formats.format import Format
from citelsp.formats.notebook import NOTEBOOK
from citelsp.formats.notebook.cells import joined as joined_cells
from citelsp.formats.registry import BY_SUFFIX, format_in_editor
from citelsp.project.files import BIBLIOGRAPHY_SUFFIXES, LISTED_SUFFIXES, absolute, users_path
from citelsp.project.project import Project
from citelsp.project.selection import select
from citelsp.project.settings import SETTING_FIELDS, Layer, Settings, read_layer
from citelsp.project.workspace import Workspace
from citelsp.prose.lines import LINE_END, LineIndex, Position
from citelsp.prose.sentence import Sentence, Span
