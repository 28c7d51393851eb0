"""Follow a run's figures however they end, and record each one as it was when saved or shown."""

import base64
import contextlib
import functools
import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import imports, record
from ..shortcuts import blank_pictures, drawable, late_layout, svg_figure, switch
from . import figure_data

_MOST_FOLLOWED = 50
_MOST_PICTURES = 12
_LARGEST_PICTURE = 2**20
_PICTURE_PIXELS = 900
_PICTURE_DPI = 72
_UNSEEN_INCHES = 0.02
_MARGIN_INCHES = 0.1
_PICTURE_SUFFIXES = ("png", "jpg", "jpeg")

# The grader reads only so much of a record, and figures must leave room for the events that come after them.
_ROOM = 16 * 2**20
_MOST_EVENTS = 10_000
_BYTES_A_VALUE = 22


@dataclass
class _Followed:
    """A figure that is still alive, with the place where it was made and its data as last recorded."""

    figure: Any
    number: int
    stack: list[record.Place]
    recorded: list[dict[str, Any]] | None = None


_followed: dict[int, _Followed] = {}
_count = 0
_events = 0
_room = _ROOM
_pictures_left = 0
_in_notebook = False
_really_save: Any = None


def install() -> None:
    imports.when_loaded("matplotlib.figure", _hook_figures)


def begin_run(draw: bool) -> None:
    """Start counting figures. With `draw`, the first few are also drawn for the feedback page."""
    global _count, _events, _room, _pictures_left
    _count = _events = 0
    _room = _ROOM
    _pictures_left = _MOST_PICTURES if draw else 0


def stop_drawing() -> None:
    global _pictures_left
    _pictures_left = 0


def behave_as_in_jupyter() -> None:
    global _in_notebook
    _in_notebook = True


def follow(figure: Any) -> _Followed:
    """Give a new figure its number, and keep it until it is cleared or the run ends."""
    global _count
    if len(_followed) >= _MOST_FOLLOWED:
        _release(next(iter(_followed.values())))
    _count += 1
    _followed[id(figure)] = _Followed(figure, _count, record.stack())
    return _followed[id(figure)]


def show() -> None:
    """Do what `pyplot.show` does: in a script without a screen, nothing."""
    if _in_notebook:
        flush()


def flush() -> None:
    """Do what Jupyter does on `show` and after each cell: display every open figure, and close it."""
    for followed in list(_followed.values()):
        _record_if_changed(followed, draw=True)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def display(figure: Any) -> None:
    """Record a figure that a notebook displays by itself."""
    if id(figure) in _followed:
        _record_if_changed(_followed[id(figure)], draw=True)


def finish(draw: bool = True) -> None:
    """Record the figures that are left at the end of a run."""
    for followed in list(_followed.values()):
        _release(followed, draw)


def _hook_figures(module: ModuleType) -> None:
    global _really_save
    drawable.remember_settings(sys.modules["matplotlib"])
    _really_save = module.Figure.savefig
    really_clear = module.Figure.clear

    # A figure's life runs from one `clear` to the next, and its constructor makes the first.
    @functools.wraps(really_clear)
    def clear(figure: Any, *args: Any, **kwargs: Any) -> Any:
        if id(figure) in _followed:
            _release(_followed[id(figure)])
        if record.active():
            follow(figure)
        return really_clear(figure, *args, **kwargs)

    @functools.wraps(_really_save)
    def savefig(figure: Any, fname: Any, **options: Any) -> None:
        if record.active():
            _save(figure, fname, options)
        else:
            _really_save(figure, fname, **options)

    module.Figure.clear = clear
    module.Figure.savefig = savefig


def _release(followed: _Followed, draw: bool = True) -> None:
    del _followed[id(followed.figure)]
    _record_if_changed(followed, draw)


def _record_if_changed(followed: _Followed, draw: bool) -> None:
    """Record the figure if it has changed. A later cell may add to one that was closed, and display it again."""
    if followed.recorded is not None and not followed.figure.stale:
        return
    axes = _read(followed.figure)
    if axes and axes != followed.recorded:
        followed.recorded = axes
        picture = _picture(followed.figure, _as_svg(followed.figure), tight=_in_notebook) if draw else None
        _emit(followed.number, axes, stack=followed.stack, picture=picture)
    followed.figure.stale = False


def _read(figure: Any) -> list[dict[str, Any]]:
    with late_layout.unnoticed(figure):
        return figure_data.read(figure)


def _save(figure: Any, target: Any, options: dict[str, Any]) -> None:
    """Do what `savefig` does, and record the figure under the name of its file."""
    path = _path_of(target, options)
    drawn = _as_svg(figure)
    if path and _in_notebook and not (path.parent.is_dir() and record.is_in_folder(str(path.resolve()))):
        path = None  # A notebook is handed in without the folders that stood beside it.
    elif path:
        suffix = str(options.get("format") or path.suffix[1:]).lower()
        page_needs_file = _pictures_left and not drawn
        if page_needs_file or not blank_pictures.write(figure, path, suffix, options):
            _really_save(figure, target, **options)
            if _pictures_left and suffix in _PICTURE_SUFFIXES and path.stat().st_size <= _LARGEST_PICTURE:
                drawn = path.read_bytes()
    else:
        _really_save(figure, target, **options)

    name = path or getattr(target, "name", None)
    saved_as = ""
    if isinstance(name, str | Path):
        saved_as = record.relative(os.path.realpath(name)).replace(os.sep, "/")
    followed = _followed.get(id(figure)) or follow(figure)
    followed.recorded = _read(figure)
    picture = _picture(figure, drawn, tight=_in_notebook or options.get("bbox_inches") == "tight")
    _emit(followed.number, followed.recorded, stack=record.stack(), saved_as=saved_as, picture=picture)
    figure.stale = False  # So that it is read again only if it changes.


def _path_of(target: Any, options: dict[str, Any]) -> Path | None:
    """Return the path to which `savefig` writes, or None if it is given an open file."""
    if not isinstance(target, str | bytes | os.PathLike):
        return None
    path = Path(os.fsdecode(target))
    if path.suffix or options.get("format"):
        return path
    return path.with_name(f"{path.name.rstrip('.')}.{sys.modules['matplotlib'].rcParams['savefig.format']}")


def _emit(number: int, axes: list[dict[str, Any]], **fields: object) -> None:
    """Write a figure's event. One that would take over half of the room left is marked as unread, for a person."""
    global _events, _room
    _events += 1
    if _events > _MOST_EVENTS:
        return
    if _count_values(axes) * _BYTES_A_VALUE > _room / 2 or _events == _MOST_EVENTS:
        unread = {"series": [], "unread": ["a figure with this many points"]}
        axes = [{"x": each["x"], "y": each["y"], "title": each["title"], **unread} for each in axes]
    _room -= record.emit("Figure", number=number, axes=axes, **fields)


def _count_values(data: Any) -> int:
    if isinstance(data, dict):
        return sum(map(_count_values, data.values()))
    if not isinstance(data, list | tuple):
        return 1
    if data and isinstance(data[0], dict):
        return sum(map(_count_values, data))
    return len(data)


def _as_svg(figure: Any) -> bytes | None:
    """Draw the figure as SVG, if that is possible. A layout that waits is done only if the words need its room."""
    if not (_pictures_left and switch.is_on()):
        return None
    with late_layout.unnoticed(figure) as is_waiting:
        drawn = svg_figure.svg(figure)
    if is_waiting and not drawn:
        late_layout.lay_out(figure)
        return svg_figure.svg(figure)
    return drawn


def _picture(figure: Any, drawn: bytes | None, tight: bool) -> str | None:
    """Return the figure's picture for the feedback page, in Base64. It is drawn now if it has not been."""
    global _pictures_left
    if not _pictures_left:
        return None
    _pictures_left -= 1
    if not drawn:
        with contextlib.suppress(Exception):  # A figure that cannot be drawn is still judged by its data.
            drawn = _png(figure, figure.bbox_inches)
            # Jupyter's pictures, like tight ones, grow to hold what lies past the figure's edge.
            if tight:
                whole = figure.get_tightbbox()
                if not all(figure.bbox_inches.padded(_UNSEEN_INCHES).contains(*corner) for corner in whole.corners()):
                    drawn = _png(figure, whole.padded(_MARGIN_INCHES))
    if not drawn or len(drawn) > _room / 4:
        return None
    return base64.b64encode(drawn).decode()


def _png(figure: Any, box: Any) -> bytes:
    """Draw the part of a figure that lies in a box, which is measured in inches."""
    options = {} if box is figure.bbox_inches else {"bbox_inches": box}
    dpi = min(_PICTURE_DPI, _PICTURE_PIXELS / max(box.size))
    buffer = io.BytesIO()
    _really_save(figure, buffer, format="png", dpi=dpi, pil_kwargs={"compress_level": 1}, **options)
    return buffer.getvalue()
