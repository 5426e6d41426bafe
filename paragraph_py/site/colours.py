"""Derive legible shades of a publisher's colour, by WCAG's contrast ratio."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

WHITE, BLACK = "#ffffff", "#000000"
TEXT_CONTRAST = 4.5  # WCAG's level AA
# The hardest backgrounds for coloured text: the darkest in the light scheme, and the lightest in
# the dark scheme. The second is one of the scanner's translucent cards over white paper.
LIGHT_BACKGROUND, DARK_BACKGROUND = "#ebe8e1", "#323938"
LIGHTNESS_STEPS = 200  # from a colour's own lightness to black or white


def parse_hex(colour: str) -> tuple[int, ...]:
    """Return the red, green and blue of "#rrggbb", from 0 to 255."""
    return tuple(bytes.fromhex(colour[1:]))


def format_hex(rgb: ArrayLike) -> str:
    """Return "#rrggbb" for red, green and blue from 0 to 255."""
    return "#" + np.rint(rgb).astype(np.uint8).tobytes().hex()


def _luminance(rgb: ArrayLike) -> NDArray[np.float64]:
    share = np.asarray(rgb) / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return (linear * (0.2126, 0.7152, 0.0722)).sum(axis=-1)


def contrast(rgb: ArrayLike, background: str) -> NDArray[np.float64]:
    """Return the contrast ratio, 1 to 21, of (..., 3) colours from 0 to 255 with a background."""
    ratio = (_luminance(rgb) + 0.05) / (_luminance(parse_hex(background)) + 0.05)
    return np.maximum(ratio, 1 / ratio)


def text_colour_on(background: str) -> str:
    """Return white, or black if white lacks contrast. One of them always has enough."""
    return WHITE if contrast(parse_hex(WHITE), background) >= TEXT_CONTRAST else BLACK


def legible_shade(background: str, colour: str) -> str:
    """Return `colour`, darkened or lightened just enough to be legible on a background."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(each / 255 for each in parse_hex(colour)))
    levels = np.linspace(lightness, float(text_colour_on(background) == WHITE), LIGHTNESS_STEPS)
    shades = np.rint([np.multiply(colorsys.hls_to_rgb(hue, at, saturation), 255) for at in levels])
    return format_hex(shades[(contrast(shades, background) >= TEXT_CONTRAST).argmax()])


@dataclass(frozen=True)
class Palette:
    """A publisher's colour, and the colours that go with it, each as "#rrggbb"."""

    brand: str  # fills the Scan button and the icon
    on_brand: str
    light_accent: str  # for links, outlines and other buttons in the light scheme
    dark_accent: str  # the same in the dark scheme, and over the camera's frames

    @classmethod
    def of(cls, colour: str) -> "Palette":
        light_accent, dark_accent = (
            legible_shade(background, colour) for background in (LIGHT_BACKGROUND, DARK_BACKGROUND)
        )
        return cls(colour, text_colour_on(colour), light_accent, dark_accent)
