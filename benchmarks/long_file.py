"""Real prose in one file of a chosen size, for the benchmarks that drive the server."""

from pathlib import Path

MANUSCRIPTS = Path(__file__).resolve().parents[2] / "shared" / "data" / "manuscripts"
_CHAPTERS = {
    "markdown": ("deep-review/0[2-9]*.md", "heiss-mackerel/manuscript.qmd"),
    "latex": ("raft-phd/*/*.tex",),
    "typst": ("../formats/huijzer-phd/chapters/*.typ", "../formats/*/paper.typ") * 2,  # once falls short of 300 KB
}


def long_file(manuscripts: Path, language: str, kilobytes: int) -> str:
    """Chapters joined, up to the end of a paragraph."""
    paths = (path for pattern in _CHAPTERS[language] for path in sorted(manuscripts.glob(pattern)))
    # Listings of a specification would make the file long without giving the server anything to do.
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in paths if path.parent.name != "proof")
    end = text.find("\n\n", kilobytes * 1000)
    if end < 0:
        raise SystemExit(f"{manuscripts} does not hold {kilobytes} KB of text; see --manuscripts")
    return text[:end] + "\n"


def file_name(language: str) -> str:
    return {"latex": "paper.tex", "markdown": "paper.md", "typst": "paper.typ"}[language]
