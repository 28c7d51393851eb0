"""Tell whether what is drawn can be seen."""

from typing import Any

NOTHING = ("None", "none", "", " ", None)
"""The ways to say that a line has no style or no marker."""

# The least difference from the background, in any colour channel from 0 to 1, that shows.
_LEAST_CONTRAST = 0.02
# Points may be very transparent, since thousands lie on top of one another.
_LEAST_OPACITY = 0.004


def is_shown(artist: Any) -> bool:
    """Tell whether matplotlib draws it at all."""
    return bool(artist.get_visible()) and artist.get_alpha() != 0


def is_inked(*colours: Any) -> bool:
    """Tell whether any of these is not wholly transparent. Each may be one colour or many."""
    from matplotlib.colors import to_rgba_array

    return any(to_rgba_array(colour)[:, 3].any() for colour in colours)


class Background:
    """What lies behind the series of one pair of axes."""

    def __init__(self, axes: Any) -> None:
        twins = axes._twinned_axes.get_siblings(axes)
        self._axes = twins
        self._colour = [1.0, 1.0, 1.0]
        for patch in (axes.figure.patch, *(each.patch for each in twins if each.axison and each.get_frame_on())):
            if patch.get_visible():
                *colour, opacity = patch.get_facecolor()
                self._colour = [old + opacity * (new - old) for old, new in zip(self._colour, colour, strict=True)]

    def shows(self, artists: list[Any], *colours: Any, alpha: float | None = None) -> bool:
        """Tell whether any of the colours of these artists stands out. Over an image or a filled shape, any may."""
        from matplotlib.colors import to_rgba_array

        for colour in colours:
            rgba = to_rgba_array(colour, alpha)
            contrast = abs(rgba[:, :3] - self._colour).max(axis=1)
            if ((contrast >= _LEAST_CONTRAST) & (rgba[:, 3] >= _LEAST_OPACITY)).any():
                return True
        return self._is_painted(but=artists)

    def _is_painted(self, but: list[Any]) -> bool:
        from matplotlib.collections import LineCollection, PathCollection

        own = set(map(id, but))
        painted = (artist for axes in self._axes for artist in (*axes.images, *axes.patches, *axes.collections))
        return any(id(each) not in own and not isinstance(each, PathCollection | LineCollection) for each in painted)
