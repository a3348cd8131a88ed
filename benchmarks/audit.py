"""How often the audit scores a human story above a spoilt copy of it.

    python benchmarks/audit.py LABELS IMAGES

LABELS is in the VIST-Character layout. Its chains say which words to corrupt; the audit never sees
them. A tie is not a win. The audit's numbers were chosen on the first five albums, in order of id.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from castlist.audit import Candidate, audit_stories
from castlist.evaluation.bootstrap import Bootstrap, intervals_note
from castlist.evaluation.metrics import Tally
from castlist.evaluation.tables import Table, as_markdown
from castlist.evaluation.vist_character import read_references
from castlist.text.lexicon import PRONOUNS, Sort

DEVELOPMENT = 5  # Albums.
DRAWS = 3  # Of each corruption that is random.
FORMS = {  # Subject, object, possessive, reflexive.
    Sort.ME: ("I", "me", "my", "myself"),
    Sort.YOU: ("you", "you", "your", "yourself"),
    Sort.HE: ("he", "him", "his", "himself"),
    Sort.SHE: ("she", "her", "her", "herself"),
    Sort.IT: ("it", "it", "its", "itself"),
    Sort.WE: ("we", "us", "our", "ourselves"),
    Sort.THEY: ("they", "them", "their", "themselves"),
}
NAMES = {Sort.HE: ["Peter", "James", "Carlos"], Sort.SHE: ["Susan", "Emma", "Maria"]}
STRANGERS = [
    *((name, sort) for sort, names in NAMES.items() for name in names),
    *((f"the {noun}", Sort.HE) for noun in ("man", "boy", "old man")),
    *((f"the {noun}", Sort.SHE) for noun in ("woman", "girl", "old woman")),
]
CROWDS = [(f"the {noun}", Sort.THEY) for noun in ("men", "women", "children", "soldiers")]
PAIRS = """man:woman men:women boy:girl boys:girls guy:lady guys:ladies dad:mom father:mother
son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives groom:bride
uncle:aunt grandpa:grandma grandfather:grandmother boyfriend:girlfriend nephew:niece"""
FEMININE = dict(pair.split(":") for pair in PAIRS.split())
MASCULINE = {she: he for he, she in FEMININE.items()}
PLURALS = {"man": "men", "woman": "women", "child": "children", "person": "people"}
PLURALS |= {"lady": "ladies", "wife": "wives", "baby": "babies", "family": "families"}
SINGULARS = {many: one for one, many in PLURALS.items()}


def head(cast, mention):
    return cast.text[slice(*mention.head)]


def sort_in(cast, mention):
    return PRONOUNS.get(cast.text[mention.start : mention.end].lower())


def pronoun_of(cast, character):
    """The one that the story uses, or else one that its nouns allow. None if it does not say."""
    used = [sort for one in character.mentions if (sort := sort_in(cast, one))]
    heads = {head(cast, one).lower() for one in character.mentions}
    if used:
        return max(used, key=used.count)
    if character.number != "single":
        return Sort.THEY
    return Sort.HE if heads & FEMININE.keys() else Sort.SHE if heads & MASCULINE.keys() else None


def case(cast, mention):
    """A mention's place in FORMS."""
    word, sort = head(cast, mention).lower(), sort_in(cast, mention)
    owns = any(
        other.start == mention.start and other.end > mention.end
        for character in cast.characters
        for other in character.mentions
    )
    if word == "her":
        stop = r"\W*([.,!?]|$)| (a|an|the|to|in|on|at|and|up|for|with)\b"
        return 2 if owns or not re.match(stop, cast.text[mention.end :]) else 1
    if sort and word in FORMS[sort]:
        return FORMS[sort].index(word)
    return int(not re.search(r"(^|[.,!?] |\b(and|but|when|as|then) )$", cast.text[: mention.start]))


def as_pronoun(cast, mention, sort):
    owner = re.match(r"['’]s\b", cast.text[mention.end :]) if not sort_in(cast, mention) else None
    end = mention.end + 2 * bool(owner)
    return mention.start, end, FORMS[sort][2 if owner else case(cast, mention)]


def recast(cast, mentions, phrase, sort):
    """Edits that give these mentions to someone else, who is properly introduced."""
    for number, mention in enumerate(mentions):
        if phrase is None or (number and sort_in(cast, mention)):
            yield as_pronoun(cast, mention, sort)
        else:
            yield mention.start, mention.end, phrase + "'s" * (case(cast, mention) == 2)


def role(cast, character, rng):
    """A character's first description and their pronoun."""
    nouns = [one for one in character.mentions if not sort_in(cast, one)]
    phrase = cast.text[nouns[0].start : nouns[0].end] if nouns else None
    return phrase, pronoun_of(cast, character) or rng.choice([Sort.HE, Sort.SHE])


def told(cast):
    return [one for one in cast.characters if one.mentions]


def other_gender(cast, rng, _):
    """Every gendered word and name of the first character who has any."""
    for character in told(cast):
        sort = pronoun_of(cast, character)
        other = {Sort.HE: Sort.SHE, Sort.SHE: Sort.HE}.get(sort)
        name, edits = other and rng.choice(NAMES[other]), []
        for mention in character.mentions:
            word = head(cast, mention)
            if noun := (FEMININE | MASCULINE).get(word.lower()):
                edits.append((*mention.head, noun))
            elif other and sort_in(cast, mention) == sort:
                edits.append(as_pronoun(cast, mention, other))
            elif other and word.istitle() and mention.head == (mention.start, mention.end):
                edits.append((*mention.head, name))
        if edits:
            return edits
    return []


def other_number(cast, rng, _):
    """The first character turns from one into several, or from several into one."""
    for character in told(cast):
        single = character.number == "single"
        one = rng.choice([Sort.HE, Sort.SHE])
        turned = {Sort.ME: Sort.WE, Sort.WE: Sort.ME, Sort.THEY: one}
        edits = []
        for mention in character.mentions:
            word, sort = head(cast, mention).lower(), sort_in(cast, mention)
            if sort and sort != Sort.YOU:
                edits.append(as_pronoun(cast, mention, turned.get(sort, Sort.THEY)))
            elif not sort:
                if single:
                    named = mention.start == mention.head[0]
                    noun = "friends" if named else PLURALS.get(word, word + "s")
                else:
                    plain = word[:-1] if word.endswith("s") else "person"
                    noun = SINGULARS.get(word, plain)
                edits.append((mention.start, mention.end, f"the {noun}"))
        if edits:
            return edits
    return []


def switched(cast, rng, _):
    """The later half of the first recurring character's mentions go to a stranger."""
    for character in told(cast):
        if len(mentions := character.mentions) > 1:
            stranger = rng.choice(STRANGERS if character.number == "single" else CROWDS)
            return recast(cast, mentions[(len(mentions) + 1) // 2 :], *stranger)
    return []


def pronouns_only(cast, rng, _):
    """Every name and description becomes a pronoun."""
    return [
        as_pronoun(cast, mention, sort)
        for character in told(cast)
        for sort in [role(cast, character, rng)[1]]
        for mention in character.mentions
        if not sort_in(cast, mention)
    ]


def swapped(cast, rng, _):
    """The first two characters take each other's places."""
    two = told(cast)[:2]
    return [
        edit
        for one, other in zip(two, two[::-1], strict=True)
        for edit in recast(cast, one.mentions, *role(cast, other, rng))
        if len(two) == 2
    ]


def other_cast(cast, rng, others):
    """Every character is one from a story of another album."""
    roles = [role(other, one, rng) for other in others for one in told(other)]
    return [edit for one in told(cast) for edit in recast(cast, one.mentions, *rng.choice(roles))]


def dropped(cast, *_):
    """The sentences that mention the first character are left out."""
    gone = [cast.segments[number] for one in told(cast)[:1] for number in cast.segments_of(one)]
    return [(one.start, one.end, "") for one in gone] if len(gone) < len(cast.segments) else []


CORRUPTIONS = {
    "Gender changed": other_gender,
    "Number changed": other_number,
    "Switched midway": switched,
    "Pronouns only": pronouns_only,
    "Two swapped": swapped,
    "Another story's cast": other_cast,
    "Protagonist left out": dropped,
}
EMPTY_STORIES = {
    "No words": [""] * 5,
    "Nobody mentioned": ["It was a nice day.", "There was a lot to see.", "It was fun."] * 2,
    "One stock sentence": ["We had a great time."] * 5,
}


def edited(cast, edits):
    """The sentences after the edits. Of two that overlap, the outer is made."""
    edits, sentences = sorted(edits, key=lambda edit: (edit[0], -edit[1])), []
    for segment in cast.segments:
        text, place = "", segment.start
        for start, end, words in edits:
            if place <= start and end <= segment.end:
                opens = re.search(r"(^|[.!?] )$", cast.text[segment.start : start])
                text += cast.text[place:start] + (words[:1].upper() + words[1:] if opens else words)
                place = end
        sentences.append(text + cast.text[place : segment.end])
    return tuple(sentences)


def telling(reference):
    segments = reference.story.segments
    return tuple(one.image for one in segments), tuple(one.text for one in segments)


def rivals(reference, references):
    """Each spoilt copy of a story: its kind, its photos and its sentences."""
    photos, sentences = telling(reference)
    others = [one for one in references if one.album != reference.album]
    for other in {one.album: one for one in others}.values():
        yield "Another album's photos", telling(other)[0], sentences
    for kind, corrupt in CORRUPTIONS.items():
        for draw in range(DRAWS):
            rng = random.Random(f"{reference.id} {kind} {draw}")
            edits = corrupt(reference.cast, rng, [one.cast for one in others])
            if (spoilt := edited(reference.cast, edits)) != sentences:
                yield kind, photos, spoilt
    for kind, empty in EMPTY_STORIES.items():
        yield kind, photos, tuple(empty[: len(photos)])


def table(title, references, scores):
    wins, tied = [], defaultdict(int)
    kinds = ["Another album's photos", *CORRUPTIONS, "All corruptions", *EMPTY_STORIES]
    for reference in references:
        own, found = scores[telling(reference)], defaultdict(list)
        for kind, *rival in rivals(reference, references):
            for row in (kind, "All corruptions") if kind in CORRUPTIONS else (kind,):
                found[row].append(own > scores[tuple(rival)])
                tied[row] += own == scores[tuple(rival)]
        tallies = {kind: Tally.rate(sum(found[kind]), len(found[kind])) for kind in kinds}
        wins.append((reference.album, tallies))
    drawn = Bootstrap(wins)
    rows = {
        kind: [drawn.estimate(kind, "recall"), tied[kind], sum(one[kind].gold for _, one in wins)]
        for kind in kinds
    }
    return Table(f"{title}: {len(references)} stories", ["Wins, %", "Ties", "Pairs"], rows)


def parts(references):
    seen = sorted({one.album for one in references})[:DEVELOPMENT]
    return {
        "Untouched albums": [one for one in references if one.album not in seen],
        "Development albums": [one for one in references if one.album in seen],
        "All albums": references,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("images", type=Path)
    arguments = parser.parse_args()
    split = parts(read_references(arguments.labels, images=arguments.images))
    tellings = dict.fromkeys(
        tuple(story)
        for part in split.values()
        for one in part
        for _, *story in [("Human", *telling(one)), *rivals(one, part)]
    )
    result = audit_stories(Candidate(*story) for story in tellings)
    scores = {story: one.score for story, one in zip(tellings, result.stories, strict=True)}
    tables = [table(title, part, scores) for title, part in split.items() if part]
    print(as_markdown([intervals_note("album")], tables))


if __name__ == "__main__":
    main()
