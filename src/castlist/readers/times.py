"""Times as people write them."""

CLOCK = r"(?:\d{1,3}:){1,2}\d{2}(?:[.,]\d+)?"


def seconds(written: str) -> float:
    """From "1:02:03,5", "02:03" or "123.5"."""
    parts = written.replace(",", ".").split(":")
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))), 3)
