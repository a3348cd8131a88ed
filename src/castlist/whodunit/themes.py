"""The stock words of crime stories, by what they bear on."""

import re
from collections.abc import Sequence

import numpy as np

from castlist.stages import Floats

# A star stands for any ending.
_THEMES = {
    "violence": "kill* murder* shot shoots? shooting stab* strangl* poison* hits? beat* struck "
    "strikes? push* grab* chok* dump* drag* smash* attack* rape* knife gun revolver swings?",
    "theft": "stole* steal* thie* rob robbe* forg[ei][dnr]* blackmail* fraud swindl*",
    "arrest": "arrest* handcuff* cuff* custody prison* jail* charged? charges warrant confess* "
    "guilty jury lawyer attorney convict* sentenced? gallows hanged escort*",
    "villain": "villain* scoundrel* rascal* rogue* murderer* killer* criminal* devil* wicked "
    "evil cunning brute* ruffian* dangerous",
    "proof": "match* dna fingerprint* prints? epithelials? prove[sd]? proof found",
    "lying": "lie[sd]? lying liar truth alibi* pretend* cover* disguis* alias",
    "motive": "money insurance affair jealous* revenge inherit* fortune debt* loved? hated? "
    "angry threat* motive deserved?",
    "excuse": "accident* sorry meant choice wanted tried supposed",
    "denial": "never swear innocent nothing",
    "questioning": "interview* interrogat* question* suspects?",
    "death": "dead body corpse died death victim* vic autopsy morgue deceased wounds?",
    "inquiry": "evidence lab sample* scene blood trace examin* swab* flashlight kit microscope "
    "clues? case csi detective* inspector police",
    "asking": "^(?:what|where|why|who|how|when|did|do|does|is|are|were|was|can|any)",
    "flashback": "flashback* flash",
}
_CRIME = (
    "murder* killer* homicide* crimes? criminal* suspects? police* detectives? inspector evidence "
    "clues? arrest* victims? stolen thie* burglar* robbery alibi* fingerprint* autopsy culprit* "
    "investigat* inquest constable* poison* blackmail* forgery scoundrel* villain* witness*"
)
THEMES = tuple(_THEMES)


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.replace('*', '[a-z]*').split())})\b")


_PATTERNS, _CRIME_WORD = [_pattern(words) for words in _THEMES.values()], _pattern(_CRIME)
_RESUMES = re.compile(r"\b(?:end of (?:\w+ )?flash|resume|back to (?:the )?(?:present|scene))")
_FLASHBACK = re.compile(r"\bflashback")


def themes_of(words: Sequence[str]) -> Floats:
    text = " ".join(words)
    return np.array([bool(pattern.search(text)) for pattern in _PATTERNS], np.float32)


def crime_words(words: Sequence[str]) -> int:
    return len(_CRIME_WORD.findall(" ".join(words)))


def flashback_left(words: Sequence[str], left: int) -> int:
    """How many more segments to take for a flashback. Scripts often fail to mark its end."""
    text = " ".join(words)
    return 0 if _RESUMES.search(text) else 12 if _FLASHBACK.search(text) else max(left - 1, 0)
