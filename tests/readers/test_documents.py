"""Prose, in each kind of file that it comes in."""

import zipfile

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from castlist import InputError, Story
from castlist.readers import files, read_story

BOOK = [
    ("The Letter", "Ida found a letter in the café.", True),
    ("The Letter", "She read it.", False),
    ("The Letter", "“Burn it,” said Ben.", True),
    ("The Fire", "It burned.", True),
]
PAGES = [
    "<h1>The Letter</h1><p>Ida found a <em>letter</em>\n in the caf&#233;."
    '<a epub:type="noteref">1</a> She read it.</p><p>“Burn it,” said Ben.</p>',
    "<h2>The<br/>Fire</h2><script>Tom()</script><!-- Tom --><div>It burned.</div>",
]


def shape(story):
    return [(s.scene, " ".join(s.text.split()), s.opens_paragraph) for s in story.segments]


def written(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return read_story(tmp_path / name)


def epub(path, **more):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="O/book.opf"/></c>')
        book.writestr(
            "O/book.opf",
            '<package xmlns="http://www.idpf.org/2007/opf">'
            '<item id="2" href="a.xhtml" media-type="application/xhtml+xml"/>'
            '<item id="1" href="z%20z.xhtml" media-type="application/xhtml+xml"/>'
            '<item id="n" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
            '<itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></package>',
        )
        for name, page in zip(("O/z z.xhtml", "O/a.xhtml"), PAGES, strict=True):
            head = '<?xml version="1.0" encoding="utf-8"?><html><head><title>Tom</title></head>'
            book.writestr(name, f"{head}<body>{page}</body></html>")
        for name, content in more.items():
            book.writestr(f"META-INF/{name}.xml", content)
    return path


def test_markdown(tmp_path):
    text = (
        "---\ntitle: Tom\n---\n# The Letter\n\nIda found a *letter*\nin the [café](x.html). "
        "She read it.\n\n“Burn it,” said **Ben**.\n\nThe Fire\n--------\n\nIt burned.\n"
    )
    assert shape(written(tmp_path, "a.md", text)) == BOOK


def test_html_and_epub(tmp_path):
    assert shape(written(tmp_path, "a.html", "".join(PAGES))) == BOOK
    assert shape(read_story(epub(tmp_path / "a.epub"))) == BOOK


def test_word_with_its_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("The Letter")
    paragraph = document.add_paragraph("Ida found a letter in the café. ")
    for tag, words in (("w:del", "Tom read it."), ("w:ins", "She read it.")):
        change = docx.oxml.OxmlElement(tag)
        change.append(paragraph.add_run(words)._r)
        paragraph._p.append(change)
    document.add_paragraph("“Burn it,” said Ben.")
    document.add_heading("The Fire", 2)
    document.add_paragraph("It burned.")
    document.save(tmp_path / "a.docx")
    assert shape(read_story(tmp_path / "a.docx")) == BOOK


WRAPPED = [
    "Ida found a letter under the door of the house.",
    "She read it twice and then she gave it to her",
    "brother, who did not want to read it or to know",
    "of it.",
]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(WRAPPED) + "\n\nBen left.",
        "\r\n".join(WRAPPED) + "\r\n \r\nBen left.\r\n",
        "\r\r\n".join(WRAPPED) + "\r\r\n\r\r\nBen left.",
        "\r".join(WRAPPED) + "\r\rBen left.",
        "\n".join(WRAPPED) + "\n    Ben left.",
        "\n".join(WRAPPED) + "\nBen left.",
        " ".join(WRAPPED) + "\nBen left.",
    ],
)
def test_paragraphs_however_they_are_wrapped(tmp_path, text):
    sentences = WRAPPED[0], " ".join(WRAPPED[1:]), "Ben left."
    expected = [(None, one, opens) for one, opens in zip(sentences, (1, 0, 1), strict=True)]
    assert shape(written(tmp_path, "a.txt", text)) == expected


def test_a_gutenberg_book_is_its_chapters_alone(tmp_path):
    text = """The Project Gutenberg eBook of Tom, by Ann Lee

*** START OF THE PROJECT GUTENBERG EBOOK TOM ***

Produced by Zed Zee.

TOM

by Ann Lee

Chapter I. The Letter
Chapter II. The Fire
Chapter III. The End

CHAPTER I.

THE LETTER

Ida came.

Chapter two was dull.

CHAPTER II.
The Fire

Ben left.

*** END OF THE PROJECT GUTENBERG EBOOK TOM ***

Michael Hart thanks you."""
    story = written(tmp_path, "a.txt", text)
    assert [row[:2] for row in shape(story)] == [
        ("CHAPTER I. THE LETTER", "Ida came."),
        ("CHAPTER I. THE LETTER", "Chapter two was dull."),
        ("CHAPTER II. The Fire", "Ben left."),
    ]
    assert "Gutenberg" not in story.text.title()


def test_a_story_that_looks_like_a_heading_is_kept():
    assert [one.text for one in Story.from_text("Part one: Ida came.").segments] == [
        "Part one: Ida came."
    ]


def test_files_that_cannot_be_read_say_why(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="copy-protected"):
        read_story(epub(tmp_path / "a.epub", encryption='<c URI="O/a.xhtml"/>'))
    for password, cause in ((None, "no text layer"), ("secret", "needs a password")):
        page = Canvas(str(tmp_path / "a.pdf"), encrypt=password)
        page.line(0, 0, 9, 9)
        page.save()
        with pytest.raises(InputError, match=cause):
            read_story(tmp_path / "a.pdf")
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="more than the limit of 1 MB"):
        read_story(epub(tmp_path / "b.epub", padding=" " * 2 * 10**6))
