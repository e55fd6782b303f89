"""What the user asks of the catalogues, by a command or an action. Checking never comes here."""

from citelsp.catalogues.catalogue import Catalogue
from citelsp.catalogues.work import Work

__all__ = ["Catalogue", "Work"]
