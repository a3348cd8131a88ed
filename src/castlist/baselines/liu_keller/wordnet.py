"""Whether a noun's first sense is a person, an animal or a vehicle, from WordNet's database files.

The files are described in WordNet's manual page wndb(5). NLTK's reader also wants files that
Debian's package lacks.
"""

import os
from pathlib import Path

from castlist.cast import Kind
from castlist.errors import ModelError
from castlist.text.labels import CHARACTER_KINDS


class WordNet:
    def __init__(self) -> None:
        folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
        try:
            index, self._data = (
                (folder / name).read_bytes() for name in ("index.noun", "data.noun")
            )
        except OSError as error:
            remedy = (
                "Install WordNet 3.0 (Debian's wordnet-base), or set WNSEARCHDIR to its dict folder"
            )
            raise ModelError(folder, "WordNet's files are not here", remedy) from error
        rows = (line.split() for line in index.decode().splitlines() if not line.startswith(" "))
        # A row ends with the offsets of its senses, the commonest first.
        self._first_sense = {row[0]: int(row[-int(row[2])]) for row in rows}
        self._roots = {self._first_sense[kind]: kind for kind in CHARACTER_KINDS}

    def __contains__(self, lemma: str) -> bool:
        return lemma in self._first_sense

    def kind(self, lemma: str) -> Kind | None:
        senses = [self._first_sense[lemma]] if lemma in self else []
        for sense in senses:
            if sense in self._roots:
                return self._roots[sense]
            fields = self._data[sense : self._data.index(b"|", sense)].split()
            senses += [int(fields[n + 1]) for n, one in enumerate(fields) if one in (b"@", b"@i")]
        return None
