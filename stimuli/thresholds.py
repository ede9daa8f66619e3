"""The distances and times that turn tracked motion into touches and event chains."""

import math
from dataclasses import dataclass, fields

from .errors import refuse


@dataclass(frozen=True)
class Thresholds:
    """Metres and seconds. This is the `esec:` section of `study.yaml`.

    touch: two boxes touch once their gap is this or less.
    release: they let go once it is more than this.
    enclosed: a cube is hidden while it sticks out of a larger one by no more than this.
    far: past this gap two objects have no static or dynamic relation (O and Q).
    distance_change: the change within the window that makes getting close or moving apart.
    moved: an object has moved if its centre went further than this within the window.
    inside: the height that two boxes must share for one to be inside the other.
    window: how far back the dynamic relations look.
    hold: how long a cell must keep a new value to make a new column.
    """

    touch: float = 0.004
    release: float = 0.008
    enclosed: float = 0.008
    far: float = 0.1
    distance_change: float = 0.01
    moved: float = 0.01
    inside: float = 0.01
    window: float = 0.5
    hold: float = 0.2

    def __post_init__(self) -> None:
        problems = []
        for field in fields(self):
            value = getattr(self, field.name)
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if not (is_number and math.isfinite(value) and value >= 0):
                problems.append(
                    f"The threshold '{field.name}' is {value!r}. "
                    f"Give a finite number of 0 or more, such as {field.default}."
                )
        if not problems and self.release < self.touch:
            problems.append(
                f"The threshold 'release' ({self.release}) is below 'touch' ({self.touch}). Make it at least as large."
            )
        refuse(problems)


DEFAULTS = Thresholds()
