"""Writing files so that a crash leaves the old one or the new one, and naming them safely."""

import os
import re
from pathlib import Path

_NAME = re.compile(r"\w([\w .()+-]{0,78}[\w)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", re.IGNORECASE)
NAME_RULE = (
    "Begin with a letter or digit, go on with at most 79 letters, digits, spaces and _ - + . ( ), "
    "and avoid the names that Windows reserves, such as CON and NUL."
)


def is_safe_name(name: str) -> bool:
    """Whether the name is one file name on every system, and plain text in a spreadsheet."""
    return bool(_NAME.fullmatch(name)) and not _WINDOWS_DEVICE.fullmatch(name)


def write_whole(path: Path, content: bytes, sync: bool = True) -> None:
    """Put the content at `path` in one step. With `sync`, it is on the disk when this returns."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
