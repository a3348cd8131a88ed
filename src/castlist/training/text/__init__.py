"""The recipe for the text model."""
