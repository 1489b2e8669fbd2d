"""Steps that several browser journeys share."""

from tests.support.services import PASSWORD, eventually

PHONE = {"viewport": {"width": 360, "height": 740}}
HEIGHT = "document.documentElement.getBoundingClientRect().height"


def new_page(browser, problems, **options):
    """`problems` collects what the browser complains of, such as a breach of the content security
    policy.
    """
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(30_000)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    return page


def log_in(page, url, password=PASSWORD):
    page.goto(f"{url}/admin/")
    page.fill("#id_username", "admin")
    page.fill("#id_password", password)
    with page.expect_navigation():
        page.click("[type=submit]")


def forward(page):
    with page.expect_navigation():
        page.locator("main form [type=submit]").first.click()


def settled_card(page):
    """The embedded frame, once it has loaded and its host has made room for it."""
    outer = page.wait_for_selector("iframe")
    frame = outer.content_frame()
    frame.wait_for_selector("main")
    frame.wait_for_load_state()
    eventually(lambda: abs(outer.bounding_box()["height"] - frame.evaluate(HEIGHT)) <= 1)
    return frame


def outcome(page):
    return page.locator("main").get_attribute("data-outcome")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def answer_page(page, choose):
    """`choose` gives the index of the radio button to click."""
    titles = page.locator(".lists .title").all_inner_texts()
    for group in page.locator("fieldset").all():
        options = group.locator("input:not([value=''])")  # not the one that clears the answer
        options.nth(
            min(choose(titles, group.locator("legend").inner_text()), options.count() - 1)
        ).check()
    assert fits(page)
    forward(page)


def take(page, link=None, choose=lambda titles, question: 2):
    if link:
        page.goto(link)
    while not outcome(page):
        answer_page(page, choose)
    return outcome(page)
