"""A phone's screen in either browser, worked by touch alone."""

import json
import time

from tests.support.network import wait_until

WIDTH, HEIGHT = 360, 640


class Phone:
    """A subclass supplies `evaluate`, `touch` and `press`."""

    def find(self, selector, text=""):
        """An expression for the first such element that is showing."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return f"{found}.find((each) => each.checkVisibility() && each.textContent.includes({json.dumps(text)}))"

    def wait_for(self, selector, text=""):
        wait_until(lambda: self.evaluate(f"Boolean({self.find(selector, text)})"), f"{selector} with “{text}”")

    def centre_of(self, selector, text=""):
        self.wait_for(selector, text)
        box = self.evaluate(f"{self.find(selector, text)}.getBoundingClientRect()")
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def sees(self, selector, text=""):
        return 0 <= self.centre_of(selector, text)[1] <= HEIGHT

    def wait_to_see(self, selector, text=""):
        wait_until(lambda: self.sees(selector, text), f"{selector} to be on the screen")

    def tap(self, selector, text=""):
        """It must be on the screen already: a finger does not scroll to it."""
        self.wait_to_see(selector, text)
        # Any sooner after the last, and the browser would count it as a double tap.
        time.sleep(0.6)
        self.touch(*self.centre_of(selector, text))

    def scroll_to(self, top):
        self.evaluate(f"scrollTo(0, {top}) ?? null")


class ChromiumPhone(Phone):
    def __init__(self, page):
        self.page = page
        page.set_viewport_size({"width": WIDTH, "height": HEIGHT})

    def evaluate(self, expression):
        # Unlike `evaluate`, this outlasts a navigation.
        return json.loads(self.page.wait_for_function(f"JSON.stringify({expression})").json_value())

    def touch(self, x, y):
        self.page.touchscreen.tap(x, y)

    def press(self, keys):
        self.page.keyboard.type(keys)


class FirefoxPhone(Phone):
    def __init__(self, firefox, address, cookies):
        self.call = firefox.call
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": WIDTH, "height": HEIGHT})
        for name, value in cookies.items():
            cookie = {"name": name, "value": {"type": "string", "value": value}, "domain": "127.0.0.1"}
            self.call("storage.setCookie", cookie=cookie)
        self.call("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def close(self):
        self.call("browsingContext.close", context=self.tab)

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "target": {"context": self.tab}, "awaitPromise": False}
        return json.loads(self.call("script.evaluate", **script)["result"]["value"])

    def touch(self, x, y):
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": each, "button": 0} for each in ("pointerDown", "pointerUp")),
        ]
        self._perform({"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps})

    def press(self, keys):
        steps = [{"type": each, "value": key} for key in keys for each in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keys", "actions": steps})

    def _perform(self, source):
        self.call("input.performActions", context=self.tab, actions=[source])
