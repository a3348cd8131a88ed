"""The classes that the text model tells apart, in the order of its outputs."""

from castlist.cast import Kind, Number

CHARACTER_KINDS: tuple[Kind, ...] = ("person", "animal", "vehicle")
KINDS = (*CHARACTER_KINDS, "facility", "location", "polity", "organisation")  # As in LitBank.
NUMBERS: tuple[Number, ...] = ("single", "plural", "group")
# A head word can be that of a character's mention, of any entity's mention, and of a name. The
# last flag guesses that the text would say "she" of it and not "he".
FLAGS = CHARACTER, ENTITY, NAME, SHE = range(4)
MEMBER_WIDTH = 48
