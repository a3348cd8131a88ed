"""Who is in this story, where do they appear, who matters, and who did it?"""

from castlist.api import analyze, load_cast, read_video, save_cast, save_report
from castlist.cast import Appearance, Cast, Character, Mention, Quotation, Scene, Tie, Video
from castlist.detective import Detective
from castlist.errors import CastlistError, InputError, ModelError, OutputError
from castlist.settings import Settings
from castlist.story import Segment, Story
from castlist.verdict import Suspect, Verdict

__all__ = [
    "Appearance",
    "Cast",
    "CastlistError",
    "Character",
    "Detective",
    "InputError",
    "Mention",
    "ModelError",
    "OutputError",
    "Quotation",
    "Scene",
    "Segment",
    "Settings",
    "Story",
    "Suspect",
    "Tie",
    "Verdict",
    "Video",
    "analyze",
    "load_cast",
    "read_video",
    "save_cast",
    "save_report",
]
