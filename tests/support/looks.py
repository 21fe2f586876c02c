"""What every screen must pass, in both themes."""

from pathlib import Path

from tests.support.browsers import shoot

AXE = (Path(__file__).parents[1] / "vendor" / "axe.min.js").read_text()
VIOLATIONS = """async (only) => {
  const found = await axe.run({ ...(only && { runOnly: only }), resultTypes: ["violations"], preload: false });
  return found.violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.target} ${node.failureSummary}`));
}"""
SMALL_TARGETS = """() => [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, summary, select, input, textarea, a.button")]
  .map((control) => (control.matches("[type=checkbox], [type=radio], [type=file]") && control.closest("label")) || control)
  .filter((control) => control.checkVisibility() && !control.matches(".link, .unseen"))
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map((control) => `${control.offsetWidth}x${control.offsetHeight} ${control.outerHTML.slice(0, 120)}`)"""
SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("body, .panel, .column, .tray-fields, dialog, .prompts, #log-scroller")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth)
  .map((box) => box.outerHTML.slice(0, 80))"""


def inspect(page, name):
    """No axe-core violation and no sideways scrolling; on a touch screen, no target under 44 px."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    problems = page.evaluate(SIDEWAYS)
    if page.evaluate("matchMedia('(pointer: coarse)').matches"):
        problems += page.evaluate(SMALL_TARGETS)
    for theme, only in (("dark", ["color-contrast"]), ("light", None)):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        shoot(page, f"{name}-{page.viewport_size['width']}-{theme}")
        problems += page.evaluate(VIOLATIONS, only)
    return [f"{name}: {problem}" for problem in problems]
