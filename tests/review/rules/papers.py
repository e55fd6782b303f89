"""Tiny papers, and what one rule finds in them."""

from citelsp.review.check import diagnose
from citelsp.review.draft import prepare
from tests.project.layouts import document, lay_out

NATBIB = "\\usepackage{natbib}\\bibliographystyle{plainnat}\\bibliography{refs}"
BIBLATEX = "\\usepackage{biblatex}\\addbibresource{refs.bib}"
PLAIN = "\\bibliographystyle{plain}\\bibliography{refs}"
FRONT_MATTER = "---\nbibliography: refs.bib\n---\n\n"


def entry(key, author, year, title=None, kind="article", **more):
    fields = {"author": author, "year": year, "title": f"On the work {key}" if title is None else title, **more}
    return f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text) + "}\n"


class Paper:
    """`name` holds the body, which is LaTeX, Markdown or Typst as the suffix says."""

    def __init__(self, folder, code, body, bib, name="a.tex", preamble=NATBIB, files=(), **settings):
        texts = {"tex": document(body, preamble), "md": f"{FRONT_MATTER}{body}\n"}
        text = texts.get(name.rpartition(".")[2], f'{body}\n\n#bibliography("refs.bib")\n')
        workspace = lay_out(folder, {name: text, "refs.bib": bib, **dict(files)}, select=[code], **settings)
        self.draft = prepare(workspace, folder / name)
        self.found = diagnose(self.draft)
        self._before, _, self._after = text.rpartition(body)

    @property
    def underlined(self):
        return [self.draft.lines(one.path).source[one.span.start : one.span.end] for one in self.found]

    @property
    def fixes(self):
        (found,) = self.found
        return found.rule.fixes(found, self.draft)

    def after(self, fix, path=None):
        """The body, or all of another file, with the fix applied."""
        path = path or self.draft.path
        text = self.draft.lines(path).source
        for edit in sorted((edit for edit in fix.edits if edit.path == path), reverse=True):
            text = text[: edit.start] + edit.text + text[edit.end :]
        return text.removeprefix(self._before).removesuffix(self._after) if path == self.draft.path else text
