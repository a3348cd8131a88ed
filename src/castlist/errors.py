"""The errors that a user can put right. Each message names the file, the cause and the remedy."""


class CastlistError(Exception):
    def __init__(self, source: object, cause: str, remedy: str) -> None:
        super().__init__(str(source), cause, remedy)
        self.source, self.cause, self.remedy = str(source), cause, remedy

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}. {self.remedy}."


class InputError(CastlistError):
    """A story, a picture or a label file cannot be used."""


class ModelError(CastlistError):
    """A model cannot be fetched, checked or run."""


class OutputError(CastlistError):
    """A result cannot be written."""
