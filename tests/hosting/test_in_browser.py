"""web/runtime/start.js in a worker, on sites that `write_site` put on a plain static host."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from browser.host import Host
from bundle.for_tests import bundle_script
from paragraph_py.hosting.folder import write_site
from paragraph_py.hosting.site import build_site

WORKER = """
import { runtimeFiles, startRuntime } from "./runtime/start.js";
onmessage = async ({ data: code }) => {
  try {
    const manifest = await (await fetch("site.json")).json();
    const download = async ({ url }) => new Uint8Array(await (await fetch(url)).arrayBuffer());
    const { pyodide, delaunator } = await startRuntime(manifest, location.href, download);
    pyodide.globals.set("triangles", delaunator(new Float64Array([0, 0, 1, 0, 0, 1])).join());
    const listed = runtimeFiles(manifest).map(({ url }) => url);
    postMessage({ value: pyodide.runPython(code), listed });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""
ASK_WORKER = """(code) => new Promise((resolve, reject) => {
  const worker = new Worker("ask.js", { type: "module" });
  worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data));
  worker.onerror = reject;
  worker.postMessage(code);
  setTimeout(reject, 120_000, new Error("The worker never answered."));
})"""


@pytest.fixture
def run_python(tmp_path):
    """Evaluates code in a site's runtime, which must fetch each listed file once and no other."""

    def run(site, code):
        write_site(site, tmp_path / "site")
        (tmp_path / "site/ask.js").write_text(bundle_script(WORKER, "esm"))
        with Host(tmp_path / "site") as host, sync_playwright() as playwright:
            browser = os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium")
            page, fetched = playwright.chromium.launch(executable_path=browser).new_page(), []
            page.goto(f"{host.url}licences.html")
            page.context.on("request", lambda request: fetched.append(request.url))
            answer = page.evaluate(ASK_WORKER, code)
        assert all(url.startswith((host.url, "blob:")) for url in fetched)
        fetched = [url.removeprefix(host.url) for url in fetched if not url.startswith("blob:")]
        data = [url for url in fetched if not url.endswith((".js", "icon.svg"))]
        assert sorted(data) == sorted(["site.json", *answer["listed"]])
        return answer["value"]

    return run


def test_the_pruned_runtime_has_the_modules_that_numpy_imports_late(guide_pack, run_python):
    code = """
        import importlib.util, traceback
        import numpy as np
        import paragraph_py.browser.engine

        assert importlib.util.find_spec("numpy.random") is None
        assert np.median(np.unique([3.0, 1.0, 3.0])) == np.percentile([1, 3], 50) == 2
        assert repr(np.linalg.solve(np.eye(2), [1, 2])) == "array([1., 2.])"
        try:
            np.zeros(1, np.uint8).__iadd__(0.5)
        except TypeError:
            assert "Cannot cast" in traceback.format_exc()
        "".join(sorted(triangles.split(",")))
    """
    assert run_python(build_site([guide_pack]), code) == "012"


def test_wheels_are_installed_by_micropip_and_get_unpruned_libraries(
    guide_pack, make_wheel, run_python
):
    source = "import fractions, numpy.fft, other\nanswer = numpy.fft.rfft(other.values)[0].real"
    tiny = make_wheel(code=source, headers=["Requires-Dist: numpy", "Requires-Dist: other"])
    site = build_site([guide_pack], [tiny, make_wheel("other", "values = [40, 2]")])
    code = """
        import importlib.metadata, tiny
        f"{tiny.answer} {importlib.metadata.distribution('tiny').read_text('INSTALLER')}"
    """
    assert run_python(site, code) == "42.0 micropip"
