"""A cast in a notebook: the report, in a frame that keeps its styles and script to itself."""

import re
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from castlist.cast import Cast
from castlist.errors import InputError
from castlist.exports.album import Album, find_album
from castlist.story import Footage, Segment, Story
from castlist.writers.report import report_html

_LONGEST = 100_000  # Code points. A notebook keeps all that it shows in its own file.
_NAMED = 8
_REMEDY = 'Say where they are, as in cast.with_pictures("FOLDER")'
# The words before the frame are all that is left where a viewer removes frames, as GitHub does.
_SHOWN = Markup(
    '<div class="tex2jax_ignore mathjax_ignore">{notes}'
    '<iframe title="The cast" sandbox="allow-scripts" srcdoc="{page}" '
    'style="width: 100%; height: {height}px; border: 0; resize: vertical"></iframe></div>'
)
# Without the base, a link to a scene would load the notebook itself into the frame.
_FRAMED = '<base href="about:srcdoc"><style>h1, .player { display: none }</style></head>'
# A notebook's page may not play a file on the disk, so it need not tell where the file is.
_VIDEO_ADDRESS = re.compile(r'(<video\b[^>]*) src="[^"]*"')


def notebook_html(cast: Cast, where: Story | Path | None) -> str:
    notes, shown = [_summary(cast)], _opening(cast)
    if shown is not cast:
        count = f"{len(shown.segments):,} of {len(cast.segments):,}"
        notes.append(f"The first {count} segments are shown. save_report writes them all.")
    try:
        page = _page(shown, find_album(cast, "this story", where or Path(), _REMEDY))
    except InputError as error:
        notes.append(f"The pictures are left out. {error}")
        page = _page(replace(shown, video=None), Album(shown))
    return str(
        _SHOWN.format(
            notes=Markup().join(Markup("<p>{}</p>").format(note) for note in notes),
            page=_VIDEO_ADDRESS.sub(r"\1", page).replace("</head>", _FRAMED, 1),
            height=_height(cast),
        )
    )


def _summary(cast: Cast) -> str:
    names = ", ".join(f"{one.name} ({one.importance:.1f})" for one in cast.characters[:_NAMED])
    more = len(cast.characters) - _NAMED
    return f"Cast: {names or 'nobody'}{f' and {more} more' if more > 0 else ''}."


def _opening(cast: Cast) -> Cast:
    """A video's timeline needs every segment."""
    count = max(cast.segment_at(_LONGEST), 1)
    if cast.video or count >= len(cast.segments):
        return cast
    scenes = (replace(one, end=min(one.end, count)) for one in cast.scenes if one.start < count)
    return replace(cast, segments=cast.segments[:count], scenes=tuple(scenes))


def _page(cast: Cast, album: Album) -> str:
    """The report takes its words from the cast, and only its pictures from a story."""
    segments = [Segment("-", album.photos.get(n)) for n in range(max(len(cast.segments), 1))]
    footage = None
    if cast.video and album.video:
        footage = Footage(album.video, cast.video.duration, cast.video.size)
    return report_html(cast, Story(segments, video=footage))


def _height(cast: Cast) -> int:
    """The frame cannot ask its page. A longer page scrolls."""
    if cast.video or len(cast.scenes) > 1 or any(one.size for one in cast.segments):
        return 720
    return min(max(130 + 92 * len(cast.characters), 200 + len(cast.text) // 2), 720)
