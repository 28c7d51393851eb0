"""Tell, without laying it out, that `tight_layout` is sure to find room for all the words of a figure."""

from typing import Any

from . import drawable

# Within these, the words around one pair of axes cannot crowd it out.
_LEAST_WIDTH = 6
_LEAST_HEIGHT = 4
_LARGEST_FONT = 16
_LONGEST_ENTRY = 150  # In points, were each letter as wide as it is high.
_TALLEST_LEGEND = 240  # In points, of its lines and the gaps between them.


def is_sure_to_fit(figure: Any) -> bool:
    """Tell whether `tight_layout` would neither fail nor warn."""
    try:
        return _figure_fits(figure)
    except Exception:  # Another version of matplotlib may keep its parts under other names.
        return False


def _figure_fits(figure: Any) -> bool:
    if not drawable.is_sure_to_save(figure, {}) or len(figure.axes) != 1 or figure.texts:
        return False
    width, height = figure.get_size_inches()
    (axes,) = figure.axes
    place = axes.get_subplotspec()
    if width < _LEAST_WIDTH or height < _LEAST_HEIGHT or not place or place.get_geometry()[:2] != (1, 1):
        return False
    titles = axes.title, axes._left_title, axes._right_title
    return (
        axes._autotitlepos
        and all(_is_small(title, angle=0) for title in titles)
        and _axis_fits(axes.xaxis, label_angle=0)
        and _axis_fits(axes.yaxis, label_angle=90)
        and _legend_fits(axes.get_legend())
    )


def _axis_fits(axis: Any, label_angle: int) -> bool:
    if not axis._autolabelpos or axis.labelpad > _LARGEST_FONT or axis._major_tick_kw.keys() & {"pad", "size"}:
        return False
    size = max(tick.label1.get_fontsize() for tick in axis.majorTicks)
    entries = []
    if type(axis.major.formatter).__name__ in drawable.LABELLING_FORMATTERS:
        entries = axis.major.formatter.format_ticks(axis.major.locator())
    return (
        _is_small(axis.label, label_angle) and size <= _LARGEST_FONT and all(_is_short(each, size) for each in entries)
    )


def _legend_fits(legend: Any) -> bool:
    if legend is None:
        return True
    if legend._bbox_to_anchor is not None or legend._ncols > 1:
        return False
    texts = legend.get_title(), *legend.texts
    line_height = max(legend.handleheight, 1.5) + legend.labelspacing
    if line_height * sum(text.get_fontsize() for text in texts) > _TALLEST_LEGEND:
        return False
    return all(_is_small(text, angle=0) and _is_short(text.get_text(), text.get_fontsize()) for text in texts)


def _is_small(text: Any, angle: int) -> bool:
    return bool(text.get_fontsize() <= _LARGEST_FONT and text.get_rotation() == angle and _is_one_line(text.get_text()))


def _is_short(words: str, size: float) -> bool:
    return _is_one_line(words) and len(words) * size <= _LONGEST_ENTRY


def _is_one_line(words: str) -> bool:
    """Tell whether this is one line, in letters that the font is sure to have."""
    return words.isascii() and "\n" not in words
