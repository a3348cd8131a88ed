"""One file a format, each to a Story. A reader's libraries load when its format is met."""

from functools import partial
from importlib import import_module
from pathlib import Path

from castlist.errors import InputError
from castlist.pictures import SUFFIXES
from castlist.readers import video
from castlist.readers.document import Document, read_document
from castlist.readers.files import read_json, read_text
from castlist.settings import Format
from castlist.story import Segment, Story

# The module whose `read(path)` gives a Story, or a Document whose layout is then recognised.
READERS = {
    suffix: module
    for module, suffixes in {
        "markdown": ".md .markdown",
        "html": ".html .htm .xhtml",
        "epub": ".epub",
        "word": ".docx",
        "pdf": ".pdf",
        "fountain": ".fountain .spmd",
        "final_draft": ".fdx",
        "subtitles": ".srt .vtt .ass .ssa",
        "table": ".csv .tsv",
    }.items()
    for suffix in suffixes.split()
}
PLAIN = ("", ".txt", ".text")


def read_story(
    path: str | Path,
    *,
    format: Format | None = None,
    story_id: str | None = None,
    images: Path | None = None,
    subtitles: Path | None = None,
    screenplay: Path | None = None,
    portraits: Path | None = None,
    speech_model: str | None = None,
) -> Story:
    """Read a file or folder.

    `format` overrules the layout recognised in a text document. `story_id` and `images` are for
    a VIST story-in-sequence file, and the rest for a video.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if path.is_dir():
        from castlist.readers.folder import read_folder

        return read_folder(path)
    if not path.exists():
        raise InputError(path, "there is no such file or folder", "Check the path")
    if suffix in video.SUFFIXES:
        beside = partial(read_story, format=format)
        return video.read_video(path, beside, subtitles, screenplay, portraits, speech_model)
    if subtitles or screenplay or portraits:
        remedy = "Leave out the subtitles, screenplay and portraits"
        raise InputError(path, "this is not a video", remedy)
    if suffix == ".json":
        return _read_json(path, story_id, images)
    if suffix in SUFFIXES:
        return Story([Segment(image=path.name)], source=str(path), folder=path.parent)
    if suffix in READERS:
        read = import_module(f"castlist.readers.{READERS[suffix]}").read(path)
    elif suffix in PLAIN or format:
        read = Document(read_text(path))
    else:
        remedy = f"Give photos, a video, or one of {' '.join(['.json', '.txt', *READERS])}"
        raise InputError(path, f"castlist does not read {suffix} files", remedy)
    return read if isinstance(read, Story) else read_document(read, path, format)


def _read_json(path: Path, story_id: str | None, images: Path | None) -> Story:
    from castlist.readers.story_file import read_story_file
    from castlist.readers.vist import read_vist

    data = read_json(path)
    if isinstance(data, dict) and "annotations" in data and "segments" not in data:
        return read_vist(path, data, story_id, images)
    return read_story_file(path, data)
