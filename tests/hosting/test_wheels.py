import pytest

from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.wheels import read_wheels


@pytest.mark.parametrize(
    "tag",
    [
        "py2.py3-none-any",
        "cp314-cp314-pyemscripten_2026_0_wasm32",
        "cp310-abi3-pyemscripten_2026_0_wasm32",
        "py3-none-pyemscripten_2026_0_wasm32",
    ],
)
def test_wheels_for_the_runtime_are_taken(make_wheel, tag):
    assert [wheel.title for wheel in read_wheels([make_wheel(tag=tag)])] == ["tiny 1.0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tag": "cp314-cp314-manylinux_2_28_x86_64"}, "pyemscripten_2026_0_wasm32"),
        ({"tag": "cp313-cp313-pyodide_2025_0_wasm32"}, "pyemscripten_2026_0_wasm32"),
        ({"headers": ["Requires-Python: <3.12"]}, "for Python 3.14"),
        ({"headers": ["Requires-Dist: one", "Requires-Dist: two>=2"]}, "needs one, two>=2"),
        ({"headers": ["Requires-Dist: one; sys_platform == 'emscripten'"]}, "needs one"),
        ({"headers": ["Requires-Dist: numpy<2"]}, "needs numpy<2, but the site has numpy 2"),
        ({"headers": ["Requires-Dist: ???"]}, "damaged"),
        ({"name": "numpy"}, "already has numpy"),
    ],
)
def test_a_wheel_that_would_fail_in_the_browser_is_refused(make_wheel, options, message):
    path = make_wheel(**options)
    with pytest.raises(ParagraphError, match=message) as error:
        read_wheels([path])
    assert str(error.value).startswith(str(path))


def test_requirements_are_met_by_the_runtime_and_by_other_wheels(make_wheel):
    requires = ["numpy>=2", "Other.Name", "a; extra == 'test'", "b; sys_platform == 'linux'"]
    tiny = make_wheel(headers=[f"Requires-Dist: {each}" for each in requires])
    assert len(read_wheels([tiny, make_wheel("other_name"), tiny])) == 2


def test_files_that_are_not_whole_wheels_are_refused(make_wheel, tmp_path):
    path = make_wheel(code="answer = 42")
    whole = path.read_bytes()
    for content in (b"", whole[:-30], whole.replace(b"answer = 42", b"answer = 43")):
        path.write_bytes(content)
        with pytest.raises(ParagraphError, match="damaged"):
            read_wheels([path])
    (tmp_path / "renamed.whl").write_bytes(whole)
    with pytest.raises(ParagraphError, match="keep its file name"):
        read_wheels([tmp_path / "renamed.whl"])
    with pytest.raises(ParagraphError, match="No such file"):
        read_wheels([tmp_path / "absent.whl"])
