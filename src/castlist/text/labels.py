"""The classes that the text model tells apart, in the order of its outputs."""

from castlist.cast import Kind, Number

CHARACTER_KINDS: tuple[Kind, ...] = ("person", "animal", "vehicle")
KINDS = (*CHARACTER_KINDS, "facility", "location", "polity", "organisation")  # As in LitBank.
NUMBERS: tuple[Number, ...] = ("single", "plural", "group")
# A head word can be that of a character's mention, of any entity's mention, and of a name.
CHARACTER, ENTITY, NAME = range(3)
MEMBER_WIDTH = 48
