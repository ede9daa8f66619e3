"""What study.yaml may say. The defaults, and what each means, are in assets/study.yaml."""

import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ..stimuli.files import NAME_RULE, is_safe_name
from ..stimuli.tables import plain_name
from ..stimuli.thresholds import Thresholds

FORMAT = 1
PLACEHOLDERS = ("button", "rest_button", "done", "total")


def _text(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty. Write a text")
    return unicodedata.normalize("NFC", text.strip())


def _message(text: str) -> str:
    if unknown := set(re.findall(r"\{(\w+)\}", text)) - set(PLACEHOLDERS):
        raise ValueError(f"{{{min(unknown)}}} stands for nothing. Use {', '.join(f'{{{p}}}' for p in PLACEHOLDERS)}")
    return text


def _name(text: str) -> str:
    if not is_safe_name(text):
        raise ValueError(f"{text!r} cannot be a name. {NAME_RULE.rstrip('.')}")
    return text


def _samples(count: int) -> int:
    if count not in (0, 2, 4, 8):
        raise ValueError("it must be 0, 2, 4 or 8")
    return count


Text = Annotated[str, AfterValidator(_text)]
Message = Annotated[Text, AfterValidator(_message)]
Name = Annotated[Text, AfterValidator(_name)]
PredictorName = Annotated[
    Literal["paper", "esec", "hmm", "early", "qsr"], BeforeValidator(lambda name: str(name).lower())
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Texts(Section):
    instructions: list[Message] = Field(min_length=1)
    example: Message
    example_over: Message
    example_choose: Message
    confirm: Message
    start_test: Text
    examples_again: Text
    too_late: Message
    choose: Message
    rest_next: Message
    rest: Message
    wait: Message
    no_controller: Message
    go_on: Message
    goodbye: Message
    button: Text
    rest_button: Text
    desktop_button: Text
    desktop_rest_button: Text


class Timing(Section):
    gap: float = Field(ge=0, le=60)
    double_press: float = Field(ge=0, le=2)
    goodbye: float = Field(ge=0, le=600)


class Order(Section):
    longest_run: int = Field(ge=0)
    rest_every: int = Field(ge=0)


class Scene(Section):
    distance: float = Field(ge=0.3, le=2)
    eye_height: float = Field(ge=0.2, le=1.5)

    @property
    def eyes(self) -> tuple[float, float, float]:
        return (0.0, self.eye_height, self.distance)


class Allow(Section):
    mixed_origins: bool
    unequal_counts: bool


class Equipment(Section):
    antialiasing: Annotated[int, AfterValidator(_samples)]
    proximity_sensor: bool
    timing_patch: bool
    photon_offset: float = Field(ge=-0.1, le=0.1)


class Recording(Section):
    cling: float = Field(ge=0, le=0.05)


class Analysis(Section):
    machine: PredictorName = "paper"
    other_machines: list[PredictorName] = ["paper", "esec", "early"]
    motor_lag: float = Field(default=0.25, ge=0, le=5)


class Settings(Section):
    format: int = Field(ge=1)
    version: Name
    seed: int = Field(ge=0)
    actions: dict[Name, Text] = Field(min_length=2, max_length=20)
    texts: Texts
    timing: Timing
    order: Order
    scene: Scene
    allow: Allow
    equipment: Equipment
    recording: Recording
    form: list[Name] = Field(max_length=12)
    esec: Thresholds
    analysis: Analysis = Analysis()  # Plans in sessions may lack it.
    exclusions: dict[Text, Text]

    @field_validator("actions")
    @classmethod
    def _distinct(cls, actions: dict[str, str]) -> dict[str, str]:
        for words in (actions.keys(), actions.values()):
            plain = [plain_name(word) for word in words]
            if twice := [word for word in words if plain.count(plain_name(word)) > 1]:
                raise ValueError(f"{twice[0]!r} occurs twice. Give each action its own name and label")
        return actions

    def action_named(self, text: str) -> str | None:
        """The action with this name or label, whatever its case and spacing."""
        wanted = plain_name(unicodedata.normalize("NFC", text))
        for words in (self.actions.keys(), self.actions.values()):
            for action, word in zip(self.actions, words, strict=True):
                if plain_name(word) == wanted:
                    return action
        return None

    def as_seen(self) -> dict[str, Any]:
        """The settings that shape what a participant sees or how it is timed, and so must be the same for all."""
        seen = self.model_dump(include={"seed", "texts", "timing", "order", "scene"})
        equipment = self.equipment.model_dump(include={"timing_patch", "photon_offset"})
        return seen | {"actions": list(self.actions.items()), "equipment": equipment}
