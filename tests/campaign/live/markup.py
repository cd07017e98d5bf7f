"""The addresses and forms in a page."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    address: str
    posts: bool
    # What it would send untouched, and every value that its buttons, lists and boxes offer.
    fields: dict = field(default_factory=dict)
    offers: list = field(default_factory=list)
    buttons: list = field(default_factory=list)


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.forms, self.form, self.select, self.textarea = [], [], None, None, None
        self.only_when_new = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        self.links += [value for name, value in given.items() if name in ("href", "src") or value.startswith("/")]
        name, value = given.get("name"), given.get("value", "")
        if tag == "form":
            posts = "hx-post" in given or given.get("method") == "post"
            self.form = Form(given.get("hx-post") or given.get("action", ""), posts)
            self.forms.append(self.form)
        elif tag == "fieldset":
            self.only_when_new = "data-when-new" in given
        elif self.form is None or self.only_when_new:
            return
        elif tag == "option" and self.select:
            self.form.offers.append((self.select, value))
            if "selected" in given or self.select not in self.form.fields:
                self.form.fields[self.select] = value
        elif tag == "select":
            self.select = name
        elif tag == "button" and name:
            self.form.buttons.append((name, value))
        elif tag == "textarea" and name:
            self.textarea, self.form.fields[name] = name, ""
        elif tag == "input" and name:
            ticks = given.get("type") in ("checkbox", "radio")
            if ticks:
                self.form.offers.append((name, value))
            if not ticks or "checked" in given:
                self.form.fields[name] = value

    def handle_data(self, data):
        if self.textarea:
            self.form.fields[self.textarea] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.textarea = None
        if tag == "fieldset":
            self.only_when_new = False
        if tag == "form":
            self.form = None
