"""A tab on the marking page, in Chromium or in Firefox, used as a person would: by real keys and clicks."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest

WIDTH, HEIGHT = 1280, 800
NAMED_KEYS = ("Enter", "Tab", "Escape", "Control+Enter")
_PATIENCE = 120
# The same in both browsers: the page collects its own errors.
_WATCH_ERRORS = """(window.errors = [],
    addEventListener("error", (event) => errors.push(event.message)),
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason))), 0)"""


@contextlib.contextmanager
def served(out, *options):
    """Run `grader review`, and give its links: the instructor's first, then each marker's."""
    command = [sys.executable, "-P", "-m", "grader", "review", out, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = []
            for line in process.stdout:
                links += re.findall(r"http://\S+", line)
                if "Ctrl+C" in line:
                    break
            yield links
        finally:
            process.terminate()


class Tab:
    """What both browsers do. A subclass sends the keys and clicks, and evaluates expressions.

    A tab starts with no wait for reading and no polling, so that a test does not depend on the machine's speed.
    """

    def begin(self, **timing):
        self.js(_WATCH_ERRORS)
        self.settle()
        self.timing(**{"readMs": 0, "pauseMs": 1, "slowMs": 0, "pollMs": 0} | timing)
        return self

    def timing(self, **milliseconds):
        self.js(f"(Object.assign(document.body.dataset, {json.dumps(milliseconds)}), 0)")

    def until(self, expression):
        deadline = time.monotonic() + _PATIENCE
        while not self.js(f"Boolean({expression})"):
            assert time.monotonic() < deadline, f"{expression}; the page says {self['footer']!r}"
            time.sleep(0.02)

    def settle(self):
        self.until("document.querySelector('body[aria-busy=false]:not(.deciding)')")

    def press(self, *keys):
        """Press keys, and wait for the page after each. Any text other than a key's name is typed in one go."""
        for key in keys:
            self.send(key)
            self.settle()
            time.sleep(0.005)  # A pause, which ends the burst.

    def write(self, word):
        """Type a word so fast that there is no pause in it."""
        self.timing(pauseMs=600_000)
        self.send(word)
        self.timing(pauseMs=1)
        self.settle()

    def click(self, selector, times=1):
        self.pointer(selector, times)
        self.settle()

    def catch_up(self):
        """Let the page look for news, as it does when its tab comes to the front."""
        self.js(
            """(() => {
            const fetched = window.fetch;
            window.asking = 0;
            window.fetch = async (...request) => {
                asking += 1;
                const response = await fetched(...request);
                const body = await response.json();
                setTimeout(() => (asking -= 1));
                return { ok: true, json: async () => body };
            };
            window.restore = () => void (window.fetch = fetched);
            document.dispatchEvent(new Event("visibilitychange"));
            })()"""
        )
        self.until("asking === 0")
        self.js("restore()")

    def __getitem__(self, selector):
        return self.js(f"document.querySelector({json.dumps(selector)}).innerText")

    def value(self, selector):
        return self.js(f"document.querySelector({json.dumps(selector)}).value")

    def count(self, selector):
        return self.js(f"document.querySelectorAll({json.dumps(selector)}).length")

    def in_view(self, selector):
        """Say whether an element is whole on the screen, with nothing over it."""
        return self.js(
            f"""(() => {{
            const element = document.querySelector({json.dumps(selector)}), box = element.getBoundingClientRect();
            const inside = box.height && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
            return Boolean(inside) && element.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2));
            }})()"""
        )


class ChromiumTab(Tab):
    def __init__(self, browser, address):
        self.page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        self.page.set_default_timeout(1000 * _PATIENCE)
        self.page.goto(address)

    def js(self, expression):
        return self.page.evaluate(expression)

    def send(self, key):
        if key in NAMED_KEYS:
            self.page.keyboard.press(key)
        else:
            self.page.keyboard.type(key)

    def pointer(self, selector, times):
        self.page.locator(selector).first.click(click_count=times)

    def screenshot(self, path):
        self.page.screenshot(path=path)

    def close(self):
        self.page.close()


class FirefoxTab(Tab):
    """Each is a window, since a tab behind another would be hidden."""

    def __init__(self, firefox, address):
        self._firefox = firefox
        firefox.switch_to.window(firefox.home)
        firefox.switch_to.new_window("window")
        self._window = firefox.active = firefox.current_window_handle
        frame = firefox.execute_script("return outerHeight - innerHeight")
        firefox.set_window_size(WIDTH, HEIGHT + frame)
        firefox.get(address)

    @property
    def driver(self):
        if self._firefox.active != self._window:
            self._firefox.switch_to.window(self._window)
            self._firefox.active = self._window
        return self._firefox

    def js(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def send(self, key):
        from selenium.webdriver import ActionChains, Keys

        actions = ActionChains(self.driver, duration=0)
        if key == "Control+Enter":
            actions.key_down(Keys.CONTROL).send_keys(Keys.RETURN).key_up(Keys.CONTROL)
        else:
            actions.send_keys(getattr(Keys, key.upper()) if key in NAMED_KEYS else key)
        actions.perform()

    def pointer(self, selector, times):
        from selenium.webdriver import ActionChains

        element = self.driver.find_element("css selector", selector)
        if times == 2:
            ActionChains(self.driver, duration=0).double_click(element).perform()
        else:
            element.click()

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))

    def close(self):
        self.driver.close()


@contextlib.contextmanager
def firefox():
    """Start the system's Firefox, which Playwright cannot drive."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (program and driver) and not os.environ.get("CI"):
        pytest.skip("needs firefox and geckodriver on PATH")
    assert program and driver, "CI must install firefox and geckodriver"
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(program)
    options.add_argument("-headless")
    for name in ("network.captive-portal-service.enabled", "network.connectivity-service.enabled", "dom.push.enabled"):
        options.set_preference(name, False)
    options.set_preference("network.dns.disabled", True)  # The page is at an address, and nothing else is wanted.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        started.home = started.active = started.current_window_handle
        yield started
