"""The error for things that the user can put right."""

from collections.abc import Sequence

MOST_LISTED = 12


class UserError(ValueError):
    """A mistake in a file or a request. The message names the file, the place and the remedy."""


def refuse(problems: Sequence[str]) -> None:
    """Raise one error that lists the problems, if there are any."""
    if not problems:
        return
    lines = list(problems[:MOST_LISTED])
    if len(problems) > MOST_LISTED:
        lines.append(f"... and {len(problems) - MOST_LISTED} more.")
    raise UserError("\n".join(lines))


def refuse_newer_format(path: object, found: int, known: int) -> None:
    if found > known:
        raise UserError(f"{path}: this has format {found}, and this cubelab reads up to {known}. Update cubelab.")
