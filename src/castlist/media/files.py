"""The one door for video files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from castlist.errors import InputError

ENGLISH = ("en", "eng", "en-US", "en-GB")  # As tracks are tagged.
MAX_FRAME_PIXELS = 8192 * 8192
# Containers that hold their own pictures. A playlist under a video's name could send FFmpeg to any
# address or file, so it is never read.
_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,mxf,dv",
    "max_pixels": str(4 * MAX_FRAME_PIXELS),  # FFmpeg decodes a frame as it opens a file.
}


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    try:
        with av.open(path.absolute(), options=_OPTIONS) as container:
            yield container
    except (FileNotFoundError, PermissionError) as error:
        cause = f"the file cannot be read ({error.strerror})"
        raise InputError(path, cause, "Check its path and permissions") from error
    except av.FFmpegError as error:
        cause = "this is not a video, or it is damaged or cut short"
        raise InputError(path, cause, "Copy or export it again, as MP4 or MKV") from error


def picture_stream(container: InputContainer, path: Path) -> av.VideoStream:
    """The first that moves. A sound file's cover is a picture stream too."""
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & Disposition.attached_pic:
            width, height = stream.codec_context.width, stream.codec_context.height
            if width * height > MAX_FRAME_PIXELS:
                limit = f"the limit is {MAX_FRAME_PIXELS // 10**6} megapixels"
                cause = f"its frames are {width}×{height} pixels and {limit}"
                raise InputError(path, cause, "Scale it down")
            return stream
    raise InputError(path, "the file holds no video that castlist can decode", "Export it as MP4")


def origin(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00. A broadcast's clock begins anywhere."""
    return max(container.start_time or 0, 0) / av.time_base
