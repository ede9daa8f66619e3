"""What a check reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    """A fault, or else a remark. It is about one scenario, by its ID, or about the whole study."""

    check: str
    scenario: str | None
    is_fault: bool
    message: str


def fault(check: str, message: str, scenario: str | None = None) -> Finding:
    return Finding(check, scenario, True, message)


def remark(check: str, message: str, scenario: str | None = None) -> Finding:
    return Finding(check, scenario, False, message)
