"""Follow a run's figures however they end, and record each one as it was when saved."""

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
from ..shortcuts import svg_figure
from . import figure_data

_HELD = 50
_PICTURES = 12
_PICTURE_BYTES = 2**20
_PICTURE_PIXELS = 900
_DPI = 72
_PLAIN_DPI = range(10, 1201)


@dataclass
class _Followed:
    figure: Any
    number: int
    stack: list[record.Place]
    recorded: list[dict[str, Any]] | None = None


_followed: dict[int, _Followed] = {}
_blanks: dict[str, bytes] = {}
_count = 0
_by_cell = False
_pictures_left = 0
_really_save: Any = None


def install() -> None:
    imports.when_loaded("matplotlib.figure", _hook_figures)
    imports.when_loaded("matplotlib.pyplot", _hook_pyplot)


def begin(draw: bool) -> None:
    global _pictures_left
    _pictures_left = _PICTURES if draw else 0


def forget() -> None:
    global _count
    _count = 0


def finish(draw: bool = True) -> None:
    for followed in list(_followed.values()):
        _release(followed, draw)


def show_by_cell() -> None:
    global _by_cell
    _by_cell = True


def flush() -> None:
    """What Jupyter does on `show` and after each cell: display every open figure, and close it."""
    for followed in list(_followed.values()):
        _note(followed, draw=True)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def display(figure: Any) -> None:
    if id(figure) in _followed:
        _note(_followed[id(figure)], draw=True)


def _hook_pyplot(pyplot: ModuleType) -> None:
    from matplotlib.backend_bases import FigureCanvasBase, FigureManagerBase

    switch = pyplot.switch_backend
    switch("agg")
    # A window toolkit that the student's laptop has is no reason to fail here.
    vars(pyplot)["switch_backend"] = functools.wraps(switch)(lambda *_, **__: None)
    vars(pyplot)["show"] = functools.wraps(pyplot.show)(lambda *_, **__: flush() if _by_cell else None)
    FigureManagerBase.show = _nothing  # type: ignore[method-assign]
    FigureCanvasBase.draw_idle = _nothing  # type: ignore[method-assign]  # `savefig` would draw twice.


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _hook_figures(module: ModuleType) -> None:
    from PIL import Image

    global _really_save
    svg_figure.remember_settings(sys.modules["matplotlib"])
    _really_save, clear = module.Figure.savefig, module.Figure.clear
    for suffix, kind in (("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg")):
        Image.new("RGB", (8, 8), "white").save(blank := io.BytesIO(), kind)
        _blanks[suffix] = blank.getvalue()

    @functools.wraps(clear)
    def cleared(figure: Any, *args: Any, **kwargs: Any) -> Any:
        """A figure's life runs from one `clear` to the next, and its constructor makes the first."""
        if id(figure) in _followed:
            _release(_followed[id(figure)])
        if record.active():
            follow(figure)
        return clear(figure, *args, **kwargs)

    @functools.wraps(_really_save)
    def savefig(figure: Any, fname: Any, **options: Any) -> None:
        if record.active():
            _save(figure, fname, options)
        else:
            _really_save(figure, fname, **options)

    module.Figure.clear, module.Figure.savefig = cleared, savefig


def follow(figure: Any) -> _Followed:
    global _count
    if len(_followed) >= _HELD:
        _release(next(iter(_followed.values())))
    _count += 1
    _followed[id(figure)] = _Followed(figure, _count, record.stack())
    return _followed[id(figure)]


def _release(followed: _Followed, draw: bool = True) -> None:
    del _followed[id(followed.figure)]
    _note(followed, draw)


def _note(followed: _Followed, draw: bool) -> None:
    """Record the figure if it has changed. A later cell may add to one that was closed, and display it again."""
    if followed.recorded is not None and not followed.figure.stale:
        return
    axes = figure_data.read(followed.figure)
    if axes and axes != followed.recorded:
        followed.recorded = axes
        picture = _picture(followed.figure, _sketch(followed.figure)) if draw else None
        record.emit("Figure", number=followed.number, axes=axes, stack=followed.stack, picture=picture)
    followed.figure.stale = False


def _save(figure: Any, target: Any, options: dict[str, Any]) -> None:
    import matplotlib

    path = Path(os.fsdecode(target)) if isinstance(target, str | bytes | os.PathLike) else None
    if path and not path.suffix and not options.get("format"):
        path = path.with_name(f"{path.name.rstrip('.')}.{matplotlib.rcParams['savefig.format']}")
    kind = str(options.get("format") or (path.suffix[1:] if path else "")).lower()
    drawn = _sketch(figure) if _are_plain(options) else None
    if _by_cell and path and not (path.parent.is_dir() and path.resolve().is_relative_to(Path.cwd())):
        path = None  # A notebook is handed in without the folders that stood beside it.
    elif path and kind in _blanks and (drawn or not _pictures_left):
        path.write_bytes(_blanks[kind])  # Nobody will see it, and drawing is most of a run's cost.
    else:
        _really_save(figure, target, **options)
        if path and kind in _blanks and path.stat().st_size <= _PICTURE_BYTES:
            drawn = path.read_bytes()
    name = path or getattr(target, "name", None)
    followed = _followed.get(id(figure)) or follow(figure)
    followed.recorded = figure_data.read(figure)
    record.emit(
        "Figure",
        number=followed.number,
        axes=followed.recorded,
        stack=record.stack(),
        saved_as=record.relative(str(Path(name).resolve())).replace(os.sep, "/")
        if isinstance(name, str | Path)
        else "",
        picture=_picture(figure, drawn),
    )


def _are_plain(options: dict[str, Any]) -> bool:
    """Whether `savefig` is sure to accept these options, so that no error is lost by not calling it."""
    return (
        options.keys() <= {"format", "dpi", "bbox_inches"}
        and options.get("dpi", _DPI) in _PLAIN_DPI
        and options.get("bbox_inches") in (None, "tight")
    )


def _sketch(figure: Any) -> bytes | None:
    return svg_figure.svg(figure) if _pictures_left else None


def _picture(figure: Any, drawn: bytes | None) -> str | None:
    """The figure for the feedback page, drawn now if it has not been."""
    global _pictures_left
    if not _pictures_left:
        return None
    _pictures_left -= 1
    with contextlib.suppress(Exception):  # A figure that cannot be drawn is still judged by its data.
        if not drawn:
            dpi = min(_DPI, _PICTURE_PIXELS / max(figure.get_size_inches()))
            _really_save(figure, buffer := io.BytesIO(), format="png", dpi=dpi, pil_kwargs={"compress_level": 1})
            drawn = buffer.getvalue()
        return base64.b64encode(drawn).decode()
    return None
