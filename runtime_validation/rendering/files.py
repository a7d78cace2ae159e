"""Writes the files that hold more than can be generated again."""

from pathlib import Path


def replace_text(path: Path, text: str) -> None:
    """A write that fails leaves the old contents in place."""
    draft = path.with_name(path.name + ".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
