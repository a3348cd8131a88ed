"""A Word document, with its tracked changes accepted."""

from pathlib import Path

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from castlist.readers.document import Document
from castlist.readers.files import read_archive, reading_as

_HEADINGS = ("Title", "Heading 1", "Heading 2", "Heading 3")
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]//w:r[not(ancestor::w:txbxContent)]"


def read(path: Path) -> Document:
    """Indents are kept as spaces, ten an inch, for they tell a screenplay's elements apart."""
    with reading_as("a Word document", path), read_archive(path):
        document = docx.Document(str(path))
        styles = {style.style_id: style for style in document.styles}
        paragraphs, headings = [], set()
        for element in document.element.body.iter(qn("w:p")):
            text = "".join(run.text for run in element.xpath(_RUNS)).rstrip()
            style = styles.get(element.style)
            if not text or (style and style.name.lower().startswith("toc")):
                continue
            if style and style.name in _HEADINGS:
                headings.add(text := " ".join(text.split()))
            indent = Paragraph(element, document).paragraph_format.left_indent or (
                style and style.paragraph_format.left_indent
            )
            paragraphs.append(" " * min(round(indent.inches * 10) if indent else 0, 80) + text)
    return Document("\n\n".join(paragraphs), frozenset(headings))
