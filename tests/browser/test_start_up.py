"""What a first scan downloads, and the snapshot that a return visit starts from."""

import gzip

from browser.page_actions import next_match, start_scanning, wait_until

SNAPSHOT = "await caches.match('snapshot', {cacheName: 'paragraph-snapshot'})"
# A snapshot that was used is left alone, and so keeps this mark. One that was not is replaced.
TAG_SNAPSHOT = f"""async (damage) => {{
  const kept = {SNAPSHOT};
  const headers = new Headers(kept.headers), memory = new Uint8Array(await kept.arrayBuffer());
  headers.set("Mark", "old");
  if (damage === "memory") memory[memory.length >> 1] ^= 1;
  if (damage === "layout") headers.set("Layout", "0");
  const cache = await caches.open("paragraph-snapshot");
  await cache.put("snapshot", new Response(memory, {{headers}}));
}}"""


def test_a_first_scan_is_small_and_a_return_visit_uses_only_an_undamaged_snapshot(page, host, site):
    start_scanning(page, host.url)
    assert next_match(page)["page"] == 4
    sent = {name or "index.html" for name, _ in host.sent if not name.startswith("packs/")}
    assert sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in sent) <= 7_400_000
    assert len([name for name in sent if name.endswith((".js", ".css"))]) <= 12
    assert not [name for name in sent if "studio" in name or ".whl" in name]
    wait_until(page, f"Boolean({SNAPSHOT})")

    for damage in (None, "memory", "layout"):
        page.evaluate(TAG_SNAPSHOT, damage)
        start_scanning(page, host.url)
        assert next_match(page)["page"] == 4
        wait_until(page, f"({SNAPSHOT}).headers.has('Mark') === argument", damage is None)
