import numpy as np
import pypdfium2
import pytest
import segno
from PIL import Image

from paragraph_py.cli.main import main

ADDRESS = "https://example.org/guide/"


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_the_code_holds_the_address_and_is_50_mm_wide(tmp_path, kind):
    path = tmp_path / f"code.{kind}"
    assert main(["qr", ADDRESS, "-o", str(path)]) == 0
    if kind == "png":
        image = Image.open(path)
        inches = image.width / image.info["dpi"][0]
    else:
        with pypdfium2.PdfDocument(path) as pdf:
            image, inches = pdf[0].render(scale=4).to_pil(), pdf[0].get_width() / 72
    assert inches * 25.4 == pytest.approx(50, abs=1)
    expected = np.array(list(segno.make_qr(ADDRESS, error="m").matrix_iter()), bool)
    modules = image.convert("L").resize(expected.shape, Image.Resampling.NEAREST)
    assert ((np.asarray(modules) < 128) == expected).all()


def test_an_address_stays_text_in_an_svg(tmp_path):
    assert main(["qr", ADDRESS + "?a=<b>&c", "-o", str(tmp_path / "code.svg")]) == 0
    assert "<title>" + ADDRESS + "?a=&lt;b&gt;&amp;c" in (tmp_path / "code.svg").read_text()


@pytest.mark.parametrize(
    ("address", "name", "cause"),
    [
        ("example.org", "a.svg", "https://"),
        ("http://example.org", "a.svg", "https://"),
        ("https://[", "a.svg", "https://"),
        (ADDRESS + "a" * 5000, "a.svg", "500 characters"),
        (ADDRESS, "a.doc", ".svg, .pdf or .png"),
        (ADDRESS, "guide.pdf", "File exists"),
    ],
)
def test_bad_input_is_a_line_and_loses_nothing(tmp_path, capsys, address, name, cause):
    (tmp_path / "guide.pdf").write_bytes(b"mine")
    assert main(["qr", address, "-o", str(tmp_path / name)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]
