"""The text layer of a PDF, laid out as on its pages."""

import logging
import re
from collections import Counter
from io import BytesIO
from pathlib import Path

from pypdf import PdfReader

from castlist.errors import InputError
from castlist.readers.document import Document
from castlist.readers.files import check_size, read_bytes, reading_as
from castlist.story import check_length

MAX_PAGES = 5000

logging.getLogger("pypdf").setLevel(logging.ERROR)  # It warns of each flaw that it reads past.


def read(path: Path) -> Document:
    with reading_as("a PDF", path):
        reader = PdfReader(BytesIO(read_bytes(path)))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(path, "the PDF needs a password", "Save a copy without one")
        check_length(len(reader.pages), path, MAX_PAGES, "pages")
        drawn, size = [page for page in reader.pages if "/Contents" in page], 0
        for contents in (page.get_contents() for page in drawn):
            check_size(size := size + len(b"" if contents is None else contents.get_data()), path)
        pages = [
            page.extract_text(extraction_mode="layout").strip("\n").split("\n") for page in drawn
        ]
    if not any(line.strip() for page in pages for line in page):
        raise InputError(path, "the PDF has no text layer", "Run it through OCR first")
    edges = Counter(_shape(line) for page in pages for line in {page[0], page[-1]})
    # A running head or a page number stands at the edge of most pages.
    running = {"#"} | {shape for shape, count in edges.items() if count > max(len(pages) / 3, 3)}
    for page in pages:
        for edge in (0, -1):
            if page and _shape(page[edge]) in running:
                del page[edge]
    return Document("\n\n".join("\n".join(page) for page in pages))


def _shape(line: str) -> str:
    return re.sub(r"\d+\.?", "#", " ".join(line.split()))
