"""Headless Chromium on a page of Lanewise's. As a program, it redraws docs/playground.png."""

import importlib
import os
import shutil
import sys
from typing import Any

from replica import ROOT, Replica, ServerTest, skip, wait_until

try:
    webdriver: Any = importlib.import_module("selenium.webdriver")
except ImportError:
    # Debian's package serves only Debian's interpreter.
    PYTHON = "/usr/bin/python3"
    if not os.path.exists(PYTHON) or os.path.samefile(PYTHON, sys.executable):
        skip("Selenium")
    os.execv(PYTHON, [PYTHON, "-B", *sys.argv])

LAPTOP, PHONE = (1366, 768), (390, 844)


class Browser:
    def __init__(self) -> None:
        program = shutil.which("chromedriver") or skip("chromedriver")
        options = webdriver.ChromeOptions()
        # Chromium's own sandbox does not start as root, and it is to look up no name.
        for flag in [
            "headless=new",
            "no-sandbox",
            "disable-dev-shm-usage",
            "no-proxy-server",
            "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]:
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(
            service=webdriver.chrome.service.Service(program), options=options
        )
        self.resize(LAPTOP)

    def resize(self, size: tuple[int, int]) -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, url: str) -> None:
        self.driver.get("about:blank")
        self.driver.get(url)

    def find(self, selector: str) -> Any:
        return self.driver.find_element("css selector", selector)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return list(self.driver.execute_script(script, selector))

    def see(self, selector: str, text: str) -> None:
        try:
            wait_until(lambda: any(text in each for each in self.texts(selector)))
        except TimeoutError:
            raise AssertionError(f"{text!r} is not in {self.texts(selector)}") from None

    def write(self, source: str) -> None:
        self.driver.execute_script(
            "const editor = document.querySelector('.CodeMirror').CodeMirror;"
            "editor.execCommand('selectAll'); editor.replaceSelection(arguments[0]);",
            source,
        )

    def source(self) -> str:
        script = "return document.querySelector('.CodeMirror').CodeMirror.getValue()"
        return str(self.driver.execute_script(script))

    def is_on_screen(self, selector: str) -> bool:
        script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.top > -1 && box.bottom < innerHeight + 1;"""
        return bool(self.driver.execute_script(script, selector))

    def fill(self, selector: str, text: str) -> None:
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def choose(self, menu: str, text: str) -> None:
        options = self.find(menu).find_elements("css selector", "option")
        next(option for option in options if option.text.startswith(text)).click()


class BrowserTest(ServerTest):
    page: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.page = Browser()
        cls.addClassCleanup(cls.page.driver.quit)


if __name__ == "__main__":
    with Replica() as server:
        browser = Browser()
        with browser.driver:
            browser.open(server.url)
            browser.see("#pane", "counts")
            browser.driver.save_screenshot(str(ROOT / "docs/playground.png"))
