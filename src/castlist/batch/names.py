"""From a story's id, which may be any string, to a file name that any system can hold."""

import hashlib
import re

from castlist.batch.jobs import FAILURES, INDEX
from castlist.writers.results import CAST, REPORT, SPEAKERS

# What Windows refuses, half a surrogate pair, and a dot that would hide a file or climb out.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"\\|?*\ud800-\udfff]|^[. ]|^$|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)',
    re.IGNORECASE,
)
_PART, _WHOLE = 200, 800  # Bytes.


def file_names(story: str) -> tuple[str, str]:
    """The id if it will do, with its slashes as folders; and a name for when that is taken."""
    parts = story.split("/")
    mark = hashlib.sha256(story.encode(errors="surrogatepass")).hexdigest()[:12]
    marked = re.sub(r"[^\w-]+", "_", story)[-40:] + f"-{mark}"
    if any(_UNSAFE.search(part) or len(part.encode()) > _PART for part in parts):
        return marked, marked
    # A folder must not take the place of a result, or of the lists of them.
    reserved = (CAST, REPORT, SPEAKERS, INDEX, FAILURES)
    if len(story.encode()) > _WHOLE or any(p.lower().endswith(reserved) for p in parts[:-1]):
        return marked, marked
    return story, marked
