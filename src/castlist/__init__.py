"""Who is in this story, where do they appear, and who matters?"""

from castlist.api import analyze, save_cast, save_report
from castlist.cast import Appearance, Cast, Character, Mention, Quotation, Scene, Tie
from castlist.errors import CastlistError, InputError, ModelError, OutputError
from castlist.settings import Settings
from castlist.story import Segment, Story

__all__ = [
    "Appearance",
    "Cast",
    "CastlistError",
    "Character",
    "InputError",
    "Mention",
    "ModelError",
    "OutputError",
    "Quotation",
    "Scene",
    "Segment",
    "Settings",
    "Story",
    "Tie",
    "analyze",
    "save_cast",
    "save_report",
]
