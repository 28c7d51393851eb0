"""matplotlib's SVG renderer, made to measure plain text without opening the font, which each run would do anew."""

import functools
import string
from typing import Any, TextIO

# The measures of DejaVu Sans, as shares of the font's size.
_ASCENT = 0.76
_DESCENT = 0.21
_DESCENT_OF_A_LINE = 0.24
_LINE_GAP = 0.2
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_COMMON_LETTERS = f"{string.ascii_letters}{string.digits}{string.punctuation} −"


def new_renderer(width: float, height: float, output: TextIO) -> Any:
    """Return a renderer that writes a picture of this size, in points."""
    return _renderer_class()(width, height, output, metadata=_NO_METADATA)


@functools.cache
def _renderer_class() -> type:
    """Make the class once matplotlib is loaded, which it need never be."""
    from matplotlib.backends.backend_svg import RendererSVG

    return type("Renderer", (_QuickMeasures, RendererSVG), {})


class _QuickMeasures:
    """The measuring methods of a renderer. The browser sets the text, so its size need only be close."""

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if ismath or not _is_default_font(prop):
            return super().get_text_width_height_descent(s, prop, ismath)  # type: ignore[misc]
        size = prop.get_size_in_points()
        return size * _width_of(s), size * (_ASCENT + _DESCENT), size * _DESCENT

    def _get_font_height_metrics(self, prop: Any) -> tuple[float | None, ...]:
        if not _is_default_font(prop):
            return None, None, None
        size = prop.get_size_in_points()
        return size * _ASCENT, size * _DESCENT_OF_A_LINE, size * _LINE_GAP


def _is_default_font(font: Any) -> bool:
    """Tell whether the font is the default one, in any size."""
    is_upright = font.get_weight() == font.get_style() == font.get_stretch() == "normal"
    return bool(is_upright and font.get_family() == ["sans-serif"] and font.get_file() is None)


def _width_of(text: str) -> float:
    """Return the width of a line in the default font, as a share of the font's size."""
    return sum(map(_letter_width, text))


def measure_common_letters() -> None:
    _width_of(_COMMON_LETTERS)


@functools.cache
def _letter_width(letter: str) -> float:
    """Return the room that a letter takes between two others."""
    return _ink_width(f"|{letter}|") - _ink_width("||")


@functools.cache
def _ink_width(text: str) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    return float(text_to_path.get_text_width_height_descent(text, FontProperties(size=1), ismath=False)[0])
