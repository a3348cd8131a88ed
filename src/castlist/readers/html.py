"""The text of a web page."""

import re
from pathlib import Path

from lxml import etree

from castlist.readers.document import Document
from castlist.readers.files import read_text, too_deep
from castlist.story import check_length

_HEADINGS = ("h1", "h2", "h3")
_BLOCKS = "p div li tr dt dd blockquote section article pre hr h4 h5 h6 figure center table"
_UNSEEN = "head script style nav template noscript svg rt"
_NOTES = {"noteref", "footnote", "pagebreak", "pagenum", "toc", "pg-boilerplate"}


def read(path: Path) -> Document:
    return from_html(read_text(path), path)


def from_html(source: str, path: Path) -> Document:
    """A blank line between blocks, and a line break for each <br>."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(f"{source}<p></p>".encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):  # It drops the rest.
        raise too_deep(path)
    for element in root.iter():
        if _NOTES & set(f"{element.get('class')} {element.get('epub:type')}".split()):
            element.tag = "template"
    etree.strip_elements(root, *_UNSEEN.split(), with_tail=False)
    check_length(int(root.xpath("string-length(normalize-space())")), path)  # type: ignore[arg-type]
    kept = {inner for block in root.iter("pre") for inner in block.iter()}
    for element in root.iter():
        if element not in kept:
            element.text = _collapsed(element.text)
        if element.getparent() not in kept:
            element.tail = _collapsed(element.tail)
        if element.tag in ("br", "td"):
            element.text = ("\n" if element.tag == "br" else " ") + (element.text or "")
    headings = set()
    for element in list(root.iter(*_HEADINGS)):
        title = " ".join("".join(map(str, element.itertext())).split())
        del element[:]
        element.text = title
        headings.add(title)
    for element in root.iter(*_HEADINGS, *_BLOCKS.split()):
        element.text, element.tail = f"\n\n{element.text or ''}", f"\n\n{element.tail or ''}"
    text = re.sub(
        r"\n(?:[^\S\n]*\n)+ ?(?! )|\n(?:[^\S\n]*\n)+", "\n\n", "".join(map(str, root.itertext()))
    )
    return Document(text.strip("\n"), frozenset(headings))


def _collapsed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
