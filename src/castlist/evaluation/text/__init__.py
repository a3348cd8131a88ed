"""The corpora of long texts, each read in its publisher's layout and scored."""
