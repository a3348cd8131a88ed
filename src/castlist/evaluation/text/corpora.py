"""Know a corpus by the files in its folder."""

from dataclasses import replace
from pathlib import Path

from castlist.evaluation.tables import Table
from castlist.evaluation.text import litbank, novels, pronouns, scripts
from castlist.pipeline import Pipeline
from castlist.readers.files import reading_as
from castlist.text.stage import TextReader


def corpus_tables(pipeline: Pipeline, folder: Path, part: str) -> tuple[str, list[Table]] | None:
    """What its intervals are drawn by, and its tables."""
    reader = pipeline.text
    whole = replace(reader, everything=True) if isinstance(reader, TextReader) else reader
    corpora = {
        "splits/0": ("document", lambda: litbank.litbank_tables(whole, folder, part)),
        "gap-*.tsv": ("example", lambda: pronouns.gap_tables(reader, folder, part)),
        "pro_stereotyped_*": ("sentence", lambda: pronouns.winobias_tables(reader, folder, part)),
        "*/quotation_info.csv": ("novel", lambda: novels.novel_tables(pipeline, folder)),
        "lines.jsonl": ("film", lambda: scripts.line_tables(folder)),
        "screenplay/*.txt": ("film", lambda: scripts.chain_tables(pipeline, folder, part)),
    }
    for pattern, (unit, tables) in corpora.items():
        if any(folder.glob(pattern)):
            with reading_as("a corpus in its publisher's layout", folder):
                return unit, tables()  # type: ignore[no-untyped-call]
    return None
