"""CSV with a column of text, and perhaps of speakers, scenes, times and pictures."""

import csv
import re
from io import StringIO
from pathlib import Path

from castlist.cases import whole_episodes
from castlist.errors import InputError
from castlist.readers.csi import episode_files, read_cases
from castlist.readers.files import MAX_BYTES, check_parts, read_text
from castlist.readers.times import CLOCK, seconds
from castlist.story import Segment, Story, limited

# The headers that each column may have, the likeliest first.
_COLUMNS = {
    "text": "text dialogue dialog utterance sentence caption speech transcript line",
    "speaker": "speaker character speakername charactername name who role",
    "scene": "scene chapter sceneid scenenumber",
    "start": "start starttime begin",
    "end": "end endtime stop",
    "image": "image photo picture",
}
_HEADER_WITHIN = 20  # Rows. A title or notes may stand above it.

csv.field_size_limit(MAX_BYTES)


def read(path: Path) -> Story:
    """A row a segment, but for an episode of the CSI corpus, which has a row a word."""
    if episode_files(path):
        [episode] = whole_episodes(read_cases(path, label=None))
        return Story([sentence.segment for sentence in episode.sentences], source=str(path))
    text = read_text(path)
    check_parts(text.count("\n"), "lines", path)
    delimiter, skipped, header = _header(text, path)
    names = [_plain(cell) for cell in header]
    columns = {
        column: next((names.index(name) for name in known.split() if name in names), None)
        for column, known in _COLUMNS.items()
    }
    segments, rows = [], _rows(text, delimiter, path)
    limited((row for row in rows[skipped:] if any(row)), path)
    for number, row in enumerate(rows, 1):
        if number <= skipped or row == header:
            continue
        if any(cell.strip() for cell in row[len(header) :]):
            cause = f"row {number} has more cells than the header"
            raise InputError(path, cause, f'Put quotes around text that holds "{delimiter}"')
        cells = {
            column: row[place].strip() if place is not None and place < len(row) else ""
            for column, place in columns.items()
        }
        if cells["text"] or cells["image"]:
            time = _time(cells["start"], cells["end"], number, path)
            image, speaker, scene = (cells[key] or None for key in ("image", "speaker", "scene"))
            segments.append(Segment(cells["text"], image, speaker, time, scene))
    return Story(segments, source=str(path), folder=path.parent)


def read_records(path: Path) -> list[dict[str, str]]:
    """A corpus's plain CSV file, each row by the header's names."""
    return list(csv.DictReader(StringIO(read_text(path), newline="")))


def _rows(text: str, delimiter: str, path: Path) -> list[list[str]]:
    """Read strictly, since one stray quotation mark would swallow the rows after it."""
    file, rows = StringIO(text, newline=""), list[list[str]]()
    try:
        rows.extend(csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        cause = f"row {len(rows) + 1} has a quotation mark out of place"
        raise InputError(path, cause, "Quote the whole cell and double the marks in it") from error
    return rows


def _header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The delimiter, and the number and cells of the row that names most of our columns."""
    wanted = {name for known in _COLUMNS.values() for name in known.split()}
    found = [
        (len(wanted & names), -number, delimiter, row)
        for delimiter in ",;\t|"
        for rows in [csv.reader(StringIO(text[:100_000], newline=""), delimiter=delimiter)]
        for number, row in zip(range(1, _HEADER_WITHIN), rows, strict=False)
        if (names := set(map(_plain, row))) & set(_COLUMNS["text"].split())
    ]
    if not found:
        remedy = 'Head one column "text" and, if there are speakers, another "speaker"'
        raise InputError(path, "no column holds the text", remedy)
    _, number, delimiter, row = max(found, key=lambda one: one[:2])
    return delimiter, -number, row


def _plain(header: str) -> str:
    return re.sub(r"[\W_]", "", header).lower()


def _time(start: str, end: str, row: int, path: Path) -> tuple[float, float] | None:
    if not start:
        return None
    for written in (start, end or start):
        if not re.fullmatch(rf"{CLOCK}|\d{{1,9}}(?:[.,]\d+)?(?:[Ee][+-]?0?\d)?", written):
            raise InputError(path, f'"{written}" in row {row} is no time', "Write 75.5 or 1:15.5")
    if seconds(end or start) < seconds(start):
        raise InputError(path, f"row {row} ends before it starts", "Correct its times")
    return seconds(start), seconds(end or start)
