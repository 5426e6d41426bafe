"""Give the app's files the publisher's title, description, logo and colour.

They are written into the pages themselves, since link previews run no script, and so that the
first paint is already right. In a page, `<!--NAME-->` and `<!--/NAME-->` enclose what a setting
replaces.
"""

import json
import re
from collections.abc import Mapping

from paragraph_py.site.colours import Palette
from paragraph_py.site.icons import MASKABLE, OWN_COLOURS, drawn_icons, logo_icons
from paragraph_py.site.languages import CODE_FOLDER, escaped
from paragraph_py.site.logo import choose_plate_colour
from paragraph_py.site.png import read_png
from paragraph_py.site.settings import SETTINGS, Settings

APP_NAME = "pARagraph"
WEB_MANIFEST, STYLES = "manifest.webmanifest", f"{CODE_FOLDER}app.css"
_SLOT = re.compile(r"<!--([a-z]+)-->(.*?)<!--/\1-->", re.DOTALL)


def branded(app: Mapping[str, bytes], settings: Settings) -> dict[str, bytes]:
    """Return the app's files, by their addresses, with its icons added."""
    files, colour = dict(app), settings.get("colour")
    icon_colours, styles, logo_size = OWN_COLOURS, "", None
    if colour:
        palette = Palette.of(colour)
        icon_colours = {"ground": colour, "frame": palette.on_brand, "words": palette.on_brand}
        files["icon.svg"] = _recoloured(app["icon.svg"], icon_colours)
        files["hero.svg"] = _recoloured(app["hero.svg"], {"frame": palette.by_night})
        styles += _colour_rules(palette)
    if "logo" in settings:
        logo = read_png(settings["logo"])
        plate, logo_size = choose_plate_colour(logo, colour), logo.shape[:2]
        files |= logo_icons(logo, plate)
        styles += f":root{{--plate:{plate}}}"
    else:
        files |= drawn_icons(**icon_colours)
    files[STYLES] += styles.encode()
    files[WEB_MANIFEST] = _web_manifest(app[WEB_MANIFEST], settings)
    slots = _slots(settings, logo_size)
    pages = {name: page.decode() for name, page in app.items() if name.endswith(".html")}
    return files | {name: _page(page, slots, settings).encode() for name, page in pages.items()}


def _recoloured(svg: bytes, colours: Mapping[str, str]) -> bytes:
    new = {OWN_COLOURS[part]: colour for part, colour in colours.items()}
    return re.sub("#[0-9a-f]{6}", lambda old: new.get(old[0], old[0]), svg.decode()).encode()


def _colour_rules(palette: Palette) -> str:
    return (
        f":root{{--brand:{palette.brand};--on-brand:{palette.on_brand};"
        f"--accent:{palette.by_day};--paragraph-accent:{palette.by_night}}}"
        f"@media (prefers-color-scheme:dark){{:root{{--accent:{palette.by_night}}}}}"
    )


def _web_manifest(own: bytes, settings: Settings) -> bytes:
    manifest = json.loads(own)
    if "title" in settings:
        del manifest["description"]
    fields = {"name": "title", "short_name": "title", "description": "description"}
    fields |= {"theme_color": "colour"}
    manifest |= {field: settings[name] for field, name in fields.items() if name in settings}
    if "logo" in settings:
        next(icon for icon in manifest["icons"] if "purpose" in icon)["src"] = MASKABLE
    # As in `escaped`.
    return json.dumps(manifest, indent=2).replace("@", r"\u0040").encode()


def _slots(settings: Settings, logo_size: tuple[int, ...] | None) -> dict[str, str]:
    """Return the HTML for each part of a page that the settings replace."""
    slots = {}
    if "title" in settings:
        slots["title"] = f'<h1 class="own" dir="auto">{escaped(settings["title"])}</h1>'
        slots["header"] = slots["tools"] = ""
    if "description" in settings:
        slots["description"] = f'<p dir="auto">{escaped(settings["description"])}</p>'
    if logo_size:
        height, width = logo_size
        source = f'src="{SETTINGS["logo"].url}" width="{width}" height="{height}"'
        slots["picture"] = f'<img class="logo" alt="" {source} />'
    return slots


def _preview(settings: Settings) -> str:
    """Return the tags from which chat apps and search engines describe a link."""
    title, description = settings.get("title", APP_NAME), settings.get("description")
    tags = [
        ("name", "application-name", title),
        ("name", "apple-mobile-web-app-title", title),
        ("name", "description", description),
        ("name", "twitter:card", "summary"),
        ("property", "og:type", "website"),
        ("property", "og:title", title),
        ("property", "og:description", description),
        ("property", "og:image", f"{settings.get('address', '')}icon-512.png"),
    ]
    return "".join(
        f'<meta {kind}="{name}" content="{escaped(text)}" />\n' for kind, name, text in tags if text
    )


def _page(page: str, slots: Mapping[str, str], settings: Settings) -> str:
    def replace(pattern: str, new: str) -> str:
        return re.sub(pattern, lambda _: new, page)

    if "colour" in settings:
        page = replace(r'(?<=name="theme-color" content=")#\w+', settings["colour"])
    if "logo" in settings:
        page = replace(r'(?<=rel="icon" href=")icon\.svg', "icon-192.png")
    if settings.keys() & {"title", "description"}:
        page = replace(r'<meta\s+name="description"[^>]*>', "")
    if settings.keys() & {"title", "description", "logo", "address"}:
        page = replace(r'(?=<link rel="icon")', _preview(settings))
    if "title" in settings:
        page = replace(f"{APP_NAME}(?=</title>)", escaped(settings["title"]))
    # A titled site's readers are told what to do, and not what pARagraph is for.
    unused = "pitch" if "title" in settings else "invitation"
    return _filled(page, {**slots, unused: ""})


def _filled(page: str, slots: Mapping[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots.get(slot[1], _filled(slot[2], slots)), page)
