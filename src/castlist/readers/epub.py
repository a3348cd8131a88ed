"""An EPUB book, in the order of its spine."""

import posixpath
from pathlib import Path
from urllib.parse import unquote

from castlist.errors import InputError
from castlist.readers.document import Document
from castlist.readers.files import decoded, read_archive, reading_as
from castlist.readers.html import from_html
from castlist.readers.xml import parse_xml
from castlist.story import check_length

_LOCKS = "META-INF/encryption.xml"


def read(path: Path) -> Document:
    with reading_as("an EPUB book", path), read_archive(path) as book:

        def text(name: str) -> str:
            return decoded(book.read(name), path)

        root = next(parse_xml(text("META-INF/container.xml")).iter("{*}rootfile"))
        name = root.get("full-path", "")
        package = parse_xml(text(name))
        files = {
            item.get("id"): posixpath.join(posixpath.dirname(name), unquote(item.get("href", "")))
            for item in package.iter("{*}item")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
        }
        spine = [
            posixpath.normpath(files[item.get("idref")])
            for item in package.iter("{*}itemref")
            if item.get("idref") in files and item.get("linear") != "no"
        ]
        locks = unquote(text(_LOCKS)) if _LOCKS in book.namelist() else ""
        if any(part in locks for part in spine):
            raise InputError(path, "the book is copy-protected", "Use a copy without DRM")
        parts, length = [], 0
        for part in dict.fromkeys(spine):
            parts.append(from_html(text(part), path))
            check_length(length := length + len(parts[-1].text), path)
    headings = frozenset(heading for part in parts for heading in part.headings)
    return Document("\n\n".join(part.text for part in parts if part.text), headings)
