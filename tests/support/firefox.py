"""The little of the WebDriver protocol that a visit in Firefox needs."""

import httpx

from tests.support.services import eventually, free_port, program

# Firefox must call nobody but the site under test.
QUIET = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


class Firefox:
    def __init__(self, processes):
        port = free_port()
        processes.start(
            program("geckodriver"), "--port", port, "--websocket-port", free_port(), port=port
        )
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/session", timeout=120, trust_env=False
        )
        options = {
            "binary": program("firefox-esr", "firefox"),
            "args": ["-headless"],
            "prefs": QUIET,
        }
        capabilities = {"alwaysMatch": {"moz:firefoxOptions": options}}
        started = self.client.post(
            f"http://127.0.0.1:{port}/session", json={"capabilities": capabilities}
        )
        self.session = started.raise_for_status().json()["value"]["sessionId"]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.delete(self.session)
        self.client.close()

    def command(self, name, **arguments):
        return (
            self.client.post(f"{self.session}/{name}", json=arguments)
            .raise_for_status()
            .json()["value"]
        )

    def go(self, url):
        self.command("url", url=url)

    def find(self, selector):
        found = self.command("elements", using="css selector", value=selector)
        return [next(iter(element.values())) for element in found]

    def count(self, selector):
        return len(self.find(selector))

    def click(self, selector):
        self.command(f"element/{self.find(selector)[0]}/click")

    def submit(self):
        main = self.find("main")
        self.click("main form [type=submit]")
        eventually(lambda: self.find("main") not in (main, []))

    def text(self):
        return self.command("execute/sync", script="return document.body.innerText", args=[])
