"""The shades of a publisher's colour that can be read, by WCAG's measure of contrast."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

WHITE, BLACK = "#ffffff", "#000000"
TEXT_CONTRAST = 4.5  # WCAG's level AA
# Of the grounds that the style sheets put coloured text on, the darkest by day, and the lightest
# by night. The second is one of the scanner's translucent cards over white paper.
LIGHT_GROUND, DARK_GROUND = "#ebe8e1", "#323938"
STEPS = 200  # from a colour's own lightness to black or white


def channels(colour: str) -> tuple[int, ...]:
    """Return the red, green and blue of "#rrggbb", from 0 to 255."""
    return tuple(bytes.fromhex(colour[1:]))


def spelt(rgb: ArrayLike) -> str:
    """Return "#rrggbb" for red, green and blue from 0 to 255."""
    return "#" + np.rint(rgb).astype(np.uint8).tobytes().hex()


def _luminance(rgb: ArrayLike) -> NDArray[np.float64]:
    share = np.asarray(rgb) / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return (linear * (0.2126, 0.7152, 0.0722)).sum(axis=-1)


def contrast(rgb: ArrayLike, ground: str) -> NDArray[np.float64]:
    """Return the contrast, from 1 to 21, of (..., 3) colours from 0 to 255 with a ground."""
    ratio = (_luminance(rgb) + 0.05) / (_luminance(channels(ground)) + 0.05)
    return np.maximum(ratio, 1 / ratio)


def ink_on(ground: str) -> str:
    """Return white, or black if white would be too faint. One of them always has the contrast."""
    return WHITE if contrast(channels(WHITE), ground) >= TEXT_CONTRAST else BLACK


def readable_on(ground: str, colour: str) -> str:
    """Return a colour, made darker or lighter by as little as lets it be read on a ground."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(each / 255 for each in channels(colour)))
    levels = np.linspace(lightness, float(ink_on(ground) == WHITE), STEPS)
    shades = np.rint([np.multiply(colorsys.hls_to_rgb(hue, at, saturation), 255) for at in levels])
    return spelt(shades[(contrast(shades, ground) >= TEXT_CONTRAST).argmax()])


@dataclass(frozen=True)
class Palette:
    """A publisher's colour, and the colours that go with it, each as "#rrggbb"."""

    brand: str  # fills the Scan button and the icon
    on_brand: str
    by_day: str  # for links, outlines and other buttons in the light scheme
    by_night: str  # the same in the dark scheme, and over the camera's picture

    @classmethod
    def of(cls, colour: str) -> "Palette":
        by_day, by_night = (readable_on(ground, colour) for ground in (LIGHT_GROUND, DARK_GROUND))
        return cls(colour, ink_on(colour), by_day, by_night)
