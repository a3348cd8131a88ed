"""A user's corrections to a cast, from a file that points into the story and not at any ids."""

from castlist.corrections.file import Corrections, read_corrections
from castlist.corrections.stages import corrected

__all__ = ["Corrections", "corrected", "read_corrections"]
