"""Options that stand for the fields of a checked set of settings."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...stimuli.errors import UserError

Settings = TypeVar("Settings", bound=BaseModel)


def checked(kind: type[Settings], options: dict[str, Any], usual: Settings | None = None) -> Settings:
    """The usual settings, with the options that were given."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return kind(**(usual.model_dump() if usual else {}) | given)
    except ValidationError as error:
        faults = (f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}." for fault in error.errors())
        raise UserError("\n".join(faults)) from None
