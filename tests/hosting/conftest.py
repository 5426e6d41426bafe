import zipfile

import pytest

from paragraph_py import index
from paragraph_py.hosting.assets import asset


@pytest.fixture(scope="session")
def guide_pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("packs") / "guide.pack"
    index([asset("sample/booklet.pdf")]).save(path)
    return path


@pytest.fixture
def make_wheel(tmp_path):
    def make(name="tiny", code="", headers=(), tag="py3-none-any", licence="Use it freely."):
        path, info = tmp_path / f"{name}-1.0-{tag}.whl", f"{name}-1.0.dist-info"
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1.0", *headers]
        with zipfile.ZipFile(path, "w") as wheel:
            wheel.writestr(f"{name}.py", code)
            wheel.writestr(f"{info}/METADATA", "\n".join(metadata) + "\n")
            wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
            wheel.writestr(f"{info}/LICENSE", licence)
            wheel.writestr(f"{info}/RECORD", "")
        return path

    return make
