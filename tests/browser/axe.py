"""Running axe-core on a page."""

from bundle.stages import ROOT

AXE = ROOT / "build_tools/node/node_modules/axe-core/axe.min.js"
LIST_SERIOUS_VIOLATIONS = """async () => {
  // A colour that is still fading in would be measured as it is now.
  for (const root of [document, document.querySelector("paragraph-scanner")?.shadowRoot]) {
    for (const each of root?.getAnimations() ?? []) each.cancel();
  }
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


def axe_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(LIST_SERIOUS_VIOLATIONS)
    return found
