"""The little Markdown that a recap is written with."""

import re

MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#&]|^[-+]")
NUMBERED = re.compile(r"^\d+(?=[.)] )")


def escaped(text: str) -> str:
    """Returns people's text so that Markdown, and a chat, show it as it is."""
    text = MARKDOWN.sub(r"\\\g<0>", text)
    text = NUMBERED.sub(r"\g<0>\\", text)
    # A zero-width space keeps a chat from calling anybody, or making a link.
    return text.replace("@", "@\u200b").replace("://", ":/\u200b/")


def as_html(text: str) -> str:
    """Renders only what a recap is written with: no HTML, links or pictures."""
    # Imported here, since it is slow to load and every command loads this module.
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("zero").enable(["heading", "list", "emphasis", "escape"])
    html: str = markdown.render(text)
    return html
