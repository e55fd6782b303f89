"""Tiny Word files, written as Word and the reference managers write them."""

import json
import zipfile
from io import BytesIO
from xml.sax.saxutils import escape

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:m="{_OFFICE}/math" xmlns:r="{_OFFICE}/relationships"'
)
STYLES = {"berschrift1": "heading 1", "Caption": "caption", "Bib": "EndNote Bibliography", "Quote": "Quote"}
REED = {"title": "Rivers Carry Silt", "author": [{"family": "Reed"}], "issued": {"date-parts": [[2020]]}}


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts, style="", settings=""):
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    named = f'<w:pStyle w:val="{style}"/>' * bool(style)
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{content}</w:p>"


def mark(kind, data=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{data and f"<w:fldData>{data}</w:fldData>"}</w:fldChar></w:r>'


def instruction(text):
    halves = text[: len(text) // 2], text[len(text) // 2 :]
    return "".join(f'<w:r><w:instrText xml:space="preserve">{escape(half)}</w:instrText></w:r>' for half in halves)


def field(code, shown="(1)", inner=""):
    return mark("begin") + instruction(code) + inner + mark("separate") + run(shown) + mark("end")


def csl(*works):
    return json.dumps({"citationItems": [{"id": "ITEM-1", "itemData": work} for work in works]})


def zotero(*works, shown="(1)"):
    return field(f" ADDIN ZOTERO_ITEM CSL_CITATION {csl(*works)} ", shown)


def table(*cells):
    return f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"


def word_file(*blocks, **parts):
    """Further parts are named by the type of their relationship, such as `footnotes`."""
    styles = (f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>' for key, name in STYLES.items())
    parts = {"document": f"<w:body>{''.join(blocks)}</w:body>", "styles": "".join(styles), **parts}

    def relations(targets):
        links = (
            f'<Relationship Id="rId{n}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets, 1)
        )
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(links)}</Relationships>'

    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(
            "[Content_Types].xml", '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
        )
        file.writestr("_rels/.rels", relations([("officeDocument", "word/document.xml")]))
        file.writestr("word/_rels/document.xml.rels", relations((name, f"{name}.xml") for name in list(parts)[1:]))
        for name, content in parts.items():
            whole = content if name == "customXml" else f"<w:{name} {NAMESPACES}>{content}</w:{name}>"
            file.writestr(f"word/{name}.xml", whole)
    return packed.getvalue()
