"""Apply the publisher's title, description, logo and colour to the app's files.

They are written into the pages themselves, since link previews run no script, and so that the
first paint is already right. In a page, `<!--NAME-->` and `<!--/NAME-->` enclose what a setting
replaces.
"""

import json
import re
from collections.abc import Mapping

from paragraph_py.site.colours import Palette
from paragraph_py.site.icons import DEFAULT_COLOURS, MASKABLE, default_icons, logo_icons
from paragraph_py.site.languages import CODE_FOLDER, escape_html
from paragraph_py.site.logo import choose_plate_colour
from paragraph_py.site.png import read_png
from paragraph_py.site.settings import SETTINGS, Settings

APP_NAME = "pARagraph"
WEB_MANIFEST, STYLES = "manifest.webmanifest", f"{CODE_FOLDER}app.css"
_SLOT = re.compile(r"<!--([a-z]+)-->(.*?)<!--/\1-->", re.DOTALL)


def brand_app(app: Mapping[str, bytes], settings: Settings) -> dict[str, bytes]:
    """Return the app's files, by URL, with the branding applied and the icons added."""
    files, colour = dict(app), settings.get("colour")
    icon_colours, styles, logo_size = DEFAULT_COLOURS, "", None
    if colour:
        palette = Palette.of(colour)
        icon_colours = {"ground": colour, "frame": palette.on_brand, "words": palette.on_brand}
        files["icon.svg"] = _recolour_svg(app["icon.svg"], icon_colours)
        files["hero.svg"] = _recolour_svg(app["hero.svg"], {"frame": palette.dark_accent})
        styles += _colour_css(palette)
    if "logo" in settings:
        logo = read_png(settings["logo"])
        plate, logo_size = choose_plate_colour(logo, colour), logo.shape[:2]
        files |= logo_icons(logo, plate)
        styles += f":root{{--plate:{plate}}}"
    else:
        files |= default_icons(**icon_colours)
    files[STYLES] += styles.encode()
    files[WEB_MANIFEST] = _web_manifest(app[WEB_MANIFEST], settings)
    slots = _slot_html(settings, logo_size)
    pages = {name: page.decode() for name, page in app.items() if name.endswith(".html")}
    return files | {
        name: _brand_page(page, slots, settings).encode() for name, page in pages.items()
    }


def _recolour_svg(svg: bytes, colours: Mapping[str, str]) -> bytes:
    new = {DEFAULT_COLOURS[part]: colour for part, colour in colours.items()}
    return re.sub("#[0-9a-f]{6}", lambda old: new.get(old[0], old[0]), svg.decode()).encode()


def _colour_css(palette: Palette) -> str:
    return (
        f":root{{--brand:{palette.brand};--on-brand:{palette.on_brand};"
        f"--accent:{palette.light_accent};--paragraph-accent:{palette.dark_accent}}}"
        f"@media (prefers-color-scheme:dark){{:root{{--accent:{palette.dark_accent}}}}}"
    )


def _web_manifest(original: bytes, settings: Settings) -> bytes:
    manifest = json.loads(original)
    if "title" in settings:
        del manifest["description"]
    fields = {"name": "title", "short_name": "title", "description": "description"}
    fields |= {"theme_color": "colour"}
    manifest |= {field: settings[name] for field, name in fields.items() if name in settings}
    if "logo" in settings:
        next(icon for icon in manifest["icons"] if "purpose" in icon)["src"] = MASKABLE
    # "@" is escaped, so that no text can be mistaken for the version placeholder.
    return json.dumps(manifest, indent=2).replace("@", r"\u0040").encode()


def _slot_html(settings: Settings, logo_size: tuple[int, ...] | None) -> dict[str, str]:
    """Return the HTML for each part of a page that the settings replace."""
    slots = {}
    if "title" in settings:
        slots["title"] = f'<h1 class="own" dir="auto">{escape_html(settings["title"])}</h1>'
        slots["header"] = slots["tools"] = ""
    if "description" in settings:
        slots["description"] = f'<p dir="auto">{escape_html(settings["description"])}</p>'
    if logo_size:
        height, width = logo_size
        source = f'src="{SETTINGS["logo"].url}" width="{width}" height="{height}"'
        slots["picture"] = f'<img class="logo" alt="" {source} />'
    return slots


def _link_preview_tags(settings: Settings) -> str:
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
        f'<meta {kind}="{name}" content="{escape_html(text)}" />\n'
        for kind, name, text in tags
        if text
    )


def _brand_page(page: str, slots: Mapping[str, str], settings: Settings) -> str:
    def replace(pattern: str, new: str) -> str:
        return re.sub(pattern, lambda _: new, page)

    if "colour" in settings:
        page = replace(r'(?<=name="theme-color" content=")#\w+', settings["colour"])
    if "logo" in settings:
        page = replace(r'(?<=rel="icon" href=")icon\.svg', "icon-192.png")
    if settings.keys() & {"title", "description"}:
        page = replace(r'<meta\s+name="description"[^>]*>', "")
    if settings.keys() & {"title", "description", "logo", "address"}:
        page = replace(r'(?=<link rel="icon")', _link_preview_tags(settings))
    if "title" in settings:
        page = replace(f"{APP_NAME}(?=</title>)", escape_html(settings["title"]))
    # A site with a title tells readers what to do, instead of explaining pARagraph.
    unused = "pitch" if "title" in settings else "invitation"
    return _fill_slots(page, {**slots, unused: ""})


def _fill_slots(page: str, slots: Mapping[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots.get(slot[1], _fill_slots(slot[2], slots)), page)
