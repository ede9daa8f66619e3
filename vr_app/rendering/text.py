"""Text as rectangles cut from one atlas of glyphs, so that showing a new text rasterises nothing.

A quad is twelve floats: left, bottom, right and top in its plane, the same in the atlas, and RGBA.
"""

import string
import unicodedata
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Quads = NDArray[np.float32]
Colour = tuple[float, float, float]

ATLAS_SIDE = 1024
LINE_HEIGHT = 1.25
_EM = 48
_PADDING = 6
_SOLID = 32


class Font:
    """DejaVu Sans, from Matplotlib's data. Lengths are in ems."""

    def __init__(self) -> None:
        matplotlib = find_spec("matplotlib")
        assert matplotlib and matplotlib.origin
        path = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
        with path.open("rb") as file:
            self._font = ImageFont.truetype(file, _EM, layout_engine=ImageFont.Layout.BASIC)
        self.atlas = Image.new("L", (ATLAS_SIDE, ATLAS_SIDE))
        self.atlas.paste(255, (0, 0, _SOLID, _SOLID))
        self.glyph_count = 0
        self._x, self._y, self._row_height = _SOLID + _PADDING, 0, _SOLID
        self._glyphs: dict[str, tuple[float, ...]] = {}
        self._advances: dict[str, float] = {}
        self.line = lru_cache(maxsize=1024)(self._line)
        self.learn(string.ascii_letters + string.digits + string.punctuation + " ")

    def unshowable(self, text: str) -> str:
        """The characters that have no glyph here, or that belong to a script which runs right to left."""
        missing = self._pixels("\uffff")
        return "".join(
            character
            for character in dict.fromkeys(text)
            if not character.isascii()
            and (unicodedata.bidirectional(character) in ("R", "AL") or self._pixels(character) == missing)
        )

    def learn(self, text: str) -> None:
        for character in set(text) - self._glyphs.keys():
            self._add(character)

    def width(self, text: str) -> float:
        self.learn(text)
        return sum(map(self._advances.__getitem__, text))

    def wrapped(self, text: str, width: float) -> list[str]:
        """The text's lines, broken at spaces to keep within that width where they can."""
        lines = []
        for paragraph in text.split("\n"):
            line, used = "", 0.0
            for word in filter(None, paragraph.replace("\t", " ").split(" ")):
                needs = self.width(f" {word}")
                if line and used + needs > width:
                    lines.append(line)
                    line = ""
                line, used = (f"{line} {word}", used + needs) if line else (word, self.width(word))
            lines.append(line)
        return lines

    def quads(self, text: str, x: float, baseline: float, size: float, colour: Colour) -> Quads:
        """One line that starts at x; `size` is its em."""
        quads = self.line(text) * np.array([size] * 4 + [1] * 4 + [*colour, 1], dtype=np.float32)
        quads[:, :4] += (x, baseline, x, baseline)
        return quads

    def _pixels(self, character: str) -> bytes:
        ImageDraw.Draw(picture := Image.new("L", (2 * _EM, 2 * _EM))).text((_EM // 2, 0), character, 255, self._font)
        return picture.tobytes()

    def _line(self, text: str) -> Quads:
        self.learn(text)
        quads = np.ones((len(text), 12), dtype=np.float32)
        if text:
            glyphs = np.array([self._glyphs[character] for character in text], dtype=np.float32)
            quads[:, :8] = glyphs[:, :8]
            quads[1:, 0:4:2] += glyphs[:-1, 8:].cumsum(axis=0)
        return quads[quads[:, 2] > quads[:, 0]]

    def _add(self, character: str) -> None:
        left, top, right, bottom = map(int, self._font.getbbox(character, anchor="ls"))
        width, height, half = right - left + _PADDING, bottom - top + _PADDING, _PADDING // 2
        if self._x + width > ATLAS_SIDE:
            self._x, self._y, self._row_height = 0, self._y + self._row_height + half, 0
        if self._y + height > ATLAS_SIDE:
            self._glyphs[character], self._advances[character] = self._glyphs["?"], self._advances["?"]
            return
        x, y = self._x, self._y
        ImageDraw.Draw(self.atlas).text((x + half - left, y + half - top), character, 255, self._font, anchor="ls")
        in_line = (left - half, -bottom - half, right + half, half - top) if bottom > top else (0, 0, 0, 0)
        in_atlas = (x, y + height, x + width, y)
        self._advances[character] = advance = self._font.getlength(character) / _EM
        self._glyphs[character] = (*(v / _EM for v in in_line), *(v / ATLAS_SIDE for v in in_atlas), advance)
        self._x, self._row_height = x + width + half, max(self._row_height, height)
        self.glyph_count += 1


def panel(rectangle: tuple[float, float, float, float], colour: Colour) -> Quads:
    return np.array([[*rectangle, *[_SOLID / 2 / ATLAS_SIDE] * 4, *colour, 1]], dtype=np.float32)
