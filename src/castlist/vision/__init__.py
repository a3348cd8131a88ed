"""The vision stage: figures, and how alike they look."""
