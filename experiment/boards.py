"""What the board says at each step of the experiment."""

from collections.abc import Iterator
from functools import lru_cache

from ..stimuli.board import Board
from .settings import Settings
from .settings_file import default_settings

_WITH_ACTIONS = ("", "example", "example_over", "example_choose", "too_late", "choose", "rest_next")


class Boards:
    def __init__(self, settings: Settings, on_desktop: bool, total: int) -> None:
        texts = self._texts = settings.texts
        self._words = {
            "{button}": texts.desktop_button if on_desktop else texts.button,
            "{rest_button}": texts.desktop_rest_button if on_desktop else texts.rest_button,
            "{total}": str(total),
        }
        self._total = total
        self.labels = tuple(settings.actions.values())
        self.named = lru_cache(maxsize=64)(self._named)
        self.pages = len(texts.instructions)

    def page(self, number: int, done: int = 0) -> Board:
        return Board(self._filled(self._texts.instructions[number], done))

    def _named(self, text: str, done: int, hovered: int | None = None, marked: int | None = None) -> Board:
        """The board with that entry of the texts, and the names that go with it."""
        message = self._filled(getattr(self._texts, text), done) if text else ""
        if text == "confirm":
            return Board(message, (self._texts.start_test, self._texts.examples_again), hovered)
        if text in _WITH_ACTIONS:
            return Board(message, self.labels, hovered, marked)
        return Board(message)

    def every(self) -> Iterator[tuple[str, Board]]:
        """Each board that a session may show, by its key in study.yaml."""
        yield "actions", self.named("", 0)
        for number in range(self.pages):
            yield f"texts.instructions, page {number + 1}", self.page(number, self._total)
        for text in (*_WITH_ACTIONS[1:], "confirm", "rest", "wait", "no_controller", "go_on", "goodbye"):
            yield f"texts.{text}", self.named(text, self._total)

    def _filled(self, text: str, done: int) -> str:
        for placeholder, word in self._words.items():
            text = text.replace(placeholder, word)
        return text.replace("{done}", str(done))


def untranslated(settings: Settings) -> str:
    """A caution about the texts that are still cubelab's own, if most are not."""
    texts, defaults = settings.texts.model_dump(), default_settings().texts.model_dump()
    same = [key for key, text in texts.items() if text == defaults[key]]
    if not 0 < len(same) < len(texts) / 2:
        return ""
    return f"Most texts are your own, but participants will read these in English: {', '.join(same)}."
