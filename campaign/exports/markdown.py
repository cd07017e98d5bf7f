"""The little Markdown that a recap is written with."""

import re

MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#&]|^[-+]")
NUMBERED = re.compile(r"^\d+(?=[.)] )")


def escaped(text: str) -> str:
    """A zero-width space after each @ keeps a chat from calling anybody, and after :// from making a link."""
    text = NUMBERED.sub(r"\g<0>\\", MARKDOWN.sub(r"\\\g<0>", text))
    return text.replace("@", "@\u200b").replace("://", ":/\u200b/")


def as_html(text: str) -> str:
    """Knows only what a recap is written with: no HTML, links or pictures."""
    # Imported here, since it is slow to load and every command loads this module.
    from markdown_it import MarkdownIt

    html: str = (
        MarkdownIt("zero")
        .enable(["heading", "list", "emphasis", "escape"])
        .render(text)
    )
    return html
