"""Markdown, without its markup and front matter."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from castlist.readers.document import Document
from castlist.readers.files import MAX_DEPTH, check_closed, read_text, too_deep
from castlist.readers.html import from_html
from castlist.story import check_length

_FRONT_MATTER = re.compile(r"\A---\s*\n\w+:.{0,5000}?\n(?:---|\.\.\.)\s*\n", re.DOTALL)


def read(path: Path) -> Document:
    text = _FRONT_MATTER.sub("", read_text(path))
    check_length(len(text), path)
    check_closed(text, path, ("[", "]"))
    # Line breaks are kept, since a transcript has no other mark between its turns.
    parser = MarkdownIt(options_update={"breaks": True, "maxNesting": MAX_DEPTH})
    tokens = parser.parse(text)
    if any(token.level >= MAX_DEPTH - 1 for token in tokens):  # It drops what lies deeper.
        raise too_deep(path)
    return from_html(parser.renderer.render(tokens, parser.options, {}), path)
