"""No worker compiles wasm-gc on a device that may be an iPhone or an iPad."""

import pytest

from browser.other_browsers import IPAD
from browser.page_actions import PHONE, next_match, start_scanning, wait_until

IPHONE = IPAD.replace(
    "Macintosh; Intel Mac OS X 10_15_7", "iPhone; CPU iPhone OS 18_3 like Mac OS X"
)
# Every instruction of wasm-gc begins with the byte 0xFB, and so may a number. So in the interpreter
# and its libraries, only the one use that C compilers have is looked for: `table.get 0; ref.test`.
SPY = b"""
self.usesGc = [];
// Each section of a module is its kind, its length in base 128, and its content. Code is kind 10.
function codeOf(bytes) {
  for (let at = 8; at < bytes.length; ) {
    const kind = bytes[at++];
    let length = bytes[at] & 127;
    if (bytes[at++] > 127) length += 128 * bytes[at++];
    if (kind === 10) return bytes.subarray(at, at + length);
    at += length;
  }
  return [];
}
for (const name of ["compile", "instantiate", "Module"]) {
  const note = ([source]) => {
    const bytes = source instanceof WebAssembly.Module ? [] : new Uint8Array(source);
    const isLibrary = String.fromCharCode(...bytes.slice(0, 32)).includes("dylink");
    const isUse = (byte, at, code) =>
      byte === 0xfb && (!isLibrary || code.subarray(at - 2, at + 2).join() === "37,0,251,20");
    usesGc.push((isLibrary ? bytes : codeOf(bytes)).some(isUse));
  };
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    apply: (target, self, given) => (note(given), Reflect.apply(target, self, given)),
    construct: (target, given) => (note(given), new target(...given)),
  });
}
"""


@pytest.mark.parametrize(
    ("worker", "user_agent", "modules"),
    [("engine", None, 2), ("engine", IPHONE, 0), ("documents", IPAD, 0)],
    ids=["elsewhere", "iPhone", "iPad"],
)
def test_only_devices_that_cannot_be_ios_compile_wasm_gc(
    open_page, host, site, manifest, worker, user_agent, modules
):
    """The count elsewhere shows that the spy sees them, and that Pyodide has no more than these."""
    script = f"code/{manifest['version']}/{worker}-worker.js"
    host.overrides[script] = SPY + (site / script).read_bytes()
    page = open_page(**PHONE, user_agent=user_agent)
    if worker == "engine":
        start_scanning(page, host.url)
        assert next_match(page)["page"] == 4
    else:
        page.goto(host.url + "studio.html")
        wait_until(page, "document.body.innerText.includes('Ready')")
    (running,) = (each for each in page.workers if each.url.endswith(script))
    assert sum(running.evaluate("usesGc")) == modules
