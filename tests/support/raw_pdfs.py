"""PDFs written object by object, for what no library will write."""

import io
import struct
import zlib

import pymupdf
from PIL import Image

from support.sheets import A4


def stream(data, entries=""):
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries.encode(), len(data), data)


def write_objects(path, objects):
    """Write a PDF of these objects, numbered from 1. The first is the catalogue."""
    data, table = b"%PDF-1.7\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body.encode() if type(body) is str else body)
    count = len(objects) + 1
    trailer = b"trailer<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (count, len(data))
    path.write_bytes(data + b"xref\n0 %d\n" % count + table + trailer)
    return path


def write_page(path, content="", resources="", more=(), box="0 0 595 842", page="", catalogue=""):
    """Write a PDF of one page, which is object 3. `more` are objects 5 and on."""
    return write_objects(
        path,
        [
            f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            f"<</Type/Page/Parent 2 0 R/MediaBox[{box}]/Contents 4 0 R"
            f"/Resources<<{resources}>>{page}>>",
            stream(content.encode()),
            *more,
        ],
    )


def write_scaled_copy(pdf, path, shrink, unit=None, **options):
    """Write a copy of an A4 page that is `shrink` times smaller, with `unit` as its UserUnit."""
    with pymupdf.open(pdf) as plain, pymupdf.open() as copy:
        page = copy.new_page(width=A4[0] / shrink, height=A4[1] / shrink)
        page.show_pdf_page(page.rect, plain)
        if unit:
            copy.xref_set_key(page.xref, "UserUnit", str(unit))
        copy.save(path, **options)
    return path


def _group_4(image):
    """A fax's coding of a 1-bit image, in which black is 1."""
    file = io.BytesIO()
    image.point(lambda value: 255 - value).save(
        file, "TIFF", compression="group4", tiffinfo={278: image.height}
    )
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0] :][: tags[279][0]]


def _jbig2(image):
    """A page's information, then one generic region that is coded as a fax."""
    page = struct.pack(">4IBH", *image.size, 0, 0, 0, 0)
    region = struct.pack(">4I2B", *image.size, 0, 0, 0, 1) + _group_4(image)
    return b"".join(
        struct.pack(">I3BI", number, kind, 0, 1, len(data)) + data
        for number, (kind, data) in enumerate([(48, page), (38, region)])
    )


def write_scan(path, grey, size, coding):
    """Write a page that is one image, as scanners do."""
    image, file, bits = Image.fromarray(grey), io.BytesIO(), 8
    if coding in ("JBIG2", "CCITTFax"):
        bits, image = 1, image.convert("1", dither=Image.Dither.NONE)
        file.write(_jbig2(image) if coding == "JBIG2" else _group_4(image))
    elif coding == "Flate":
        file.write(zlib.compress(image.tobytes(), 1))
    else:
        image.save(file, {"JPX": "JPEG2000", "DCT": "JPEG"}[coding], quality_layers=[15])
    entries = (
        f"/Subtype/Image/Width {image.width}/Height {image.height}/ColorSpace/DeviceGray"
        f"/BitsPerComponent {bits}/Filter/{coding}Decode"
    )
    if coding == "CCITTFax":
        entries += f"/DecodeParms<</K -1/Columns {image.width}>>"
    width, height = size
    content, more = f"{width} 0 0 {height} 0 0 cm /I Do", [stream(file.getvalue(), entries)]
    return write_page(path, content, "/XObject<</I 5 0 R>>", more, f"0 0 {width} {height}")
