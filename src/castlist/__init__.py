"""Who is in this story, where do they appear, who matters, and who did it?"""

from castlist.api import analyze, save_cast, save_report
from castlist.cast import Appearance, Cast, Character, Mention, Quotation, Scene, Tie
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
    "analyze",
    "save_cast",
    "save_report",
]
