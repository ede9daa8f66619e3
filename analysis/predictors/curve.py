"""The picture of accuracy against earliness. It is drawn with Pillow, as Matplotlib would add a third to the wait."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from .tables import Table

_FINE = 2  # Lines are drawn this much larger and then shrunk, which smooths them.
_WIDTH, _HEIGHT = 860, 540
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 830, 95, 475
_CURVES = (("time", "spared_if_correct", "#0072b2"), ("columns", "power_if_correct", "#d55e00"))


def curve_png(curve: Table, summary: Table, title: str) -> bytes:
    """Each curve has the predictor's own decisions as a point beside it."""
    image = Image.new("RGB", (_FINE * _WIDTH, _FINE * _HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    pen.multiline_text(_at(0, 121), title, "black", _font(), spacing=4 * _FINE)
    for mark in range(0, 101, 20):
        pen.line([_at(mark, 0), _at(mark, 100)], "#e4e4e4" if mark else "black", _FINE)
        pen.line([_at(0, mark), _at(100, mark)], "#e4e4e4" if mark else "black", _FINE)
        pen.text(_at(mark, -4), str(mark), "black", _font(), "mm")
        pen.text(_at(-1, mark), str(mark), "black", _font(), "rm")
    pen.text(_at(50, -11), "Earliness: the share still to come (%)", "black", _font(), "mm")
    pen.text(_at(-8, 106), "Accuracy (%)", "black", _font(), "lm")

    overall = dict(zip(summary.header, summary.rows[-1], strict=True))
    for place, (name, measure, colour) in enumerate(_CURVES):
        column, key = curve.header.index(f"accuracy_by_{name}"), 23 - 12 * place
        pen.line([_at(100 - row[0], row[column]) for row in curve.rows], colour, 2 * _FINE, "curve")
        pen.line([_at(2, key), _at(6, key)], colour, 2 * _FINE)
        pen.text(_at(7, key), f"Best belief, by {name}", "black", _font(), "lm")
        pen.text(_at(7, key - 6), f"Own decisions, by {name}", "black", _font(), "lm")
        points = [_at(4, key - 6), *([_at(overall[measure], overall["accuracy"])] if overall["accuracy"] else [])]
        for x, y in points:
            pen.ellipse([x - 5 * _FINE, y - 5 * _FINE, x + 5 * _FINE, y + 5 * _FINE], colour)
    content = io.BytesIO()
    image.reduce(_FINE).save(content, "png")
    return content.getvalue()


def _at(earliness: float, accuracy: float) -> tuple[float, float]:
    return _FINE * (_LEFT + (_RIGHT - _LEFT) * earliness / 100), _FINE * (_BOTTOM + (_TOP - _BOTTOM) * accuracy / 100)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14 * _FINE)
