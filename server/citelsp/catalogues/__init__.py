"""doi.org, Crossref, arXiv, PubMed and Zotero, whose answers become CSL records."""
