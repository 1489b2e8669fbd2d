"""What every participant's page must pass."""

from axe_playwright_python.sync_playwright import Axe

from tests.support.browser import fits

WCAG = {
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
}
MOST_BYTES = 60_000  # of a page with its style sheets and scripts, unpacked
WEIGHT = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .filter((entry) => !["img", "audio", "video"].includes(entry.initiatorType))
    .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""


def assert_accessible(page):
    violations = Axe().run(page, options=WCAG).response["violations"]
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert fits(page)


def weight(page):
    return page.evaluate(WEIGHT)
