"""The guide that the reader's tests scan: its first page, and that page's hotspots."""

import re

MARKUP = "<img src=x onerror=alert(1)>"
LINE = "The old harbour was built in thirty-five days"
LINK = {"kind": "link", "href": None}  # to `link_host`, once that has a port
NOTE = {"kind": "note", "text": MARKUP}
VIDEO = {"kind": "video", "src": "film.mp4"}
HOTSPOTS = {
    "Opening hours": ([60, 90, 200, 120], [LINK]),
    "Further on": ([240, 90, 380, 120], [{"kind": "page", "page": 2}]),
    MARKUP: ([420, 90, 530, 120], [NOTE]),
    "A picture": ([60, 150, 220, 250], [{"kind": "image", "src": "picture.png"}]),
    "A film": ([280, 150, 490, 260], [VIDEO]),
    "A sound": ([60, 280, 160, 310], [{"kind": "audio", "src": "sound.wav"}]),
    "Ring us": ([190, 280, 290, 310], [{"kind": "telephone", "href": "tel:+441632960123"}]),
    "Write to us": ([320, 280, 420, 310], [{"kind": "email", "href": "mailto:a@example.org"}]),
    "Several": ([450, 280, 530, 310], [LINK, NOTE]),
}
ONE_RESULT = re.compile(r"1 of 1(?!\d)")
BARE_PAPER = (450, 395)
YELLOW, RED, ORANGE = "#ffd21f", "#e0301e", "#ff9600"


def draw_first_page(pen):
    pen.prose(1, (60, 80, 535, 360))
    pen.text(60, 400, LINE, 16)
    pen.prose(2, (60, 430, 535, 770))
