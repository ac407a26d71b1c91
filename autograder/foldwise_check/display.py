"""Showing a message as HTML that suits light and dark themes, and as plain text."""

import html
import re
from dataclasses import dataclass

from foldwise_check.keys import Key
from foldwise_check.text import Language
from foldwise_check.verdict import Status, Verdict

GREEN, AMBER, RED, GREY, BLUE = "#2e9e5b", "#d98a00", "#d9534f", "#8a8f98", "#3b82c4"

# The mark repeats the colour's meaning for readers who cannot see it.
LOOKS = {
    Status.RIGHT: ("✓", GREEN),
    Status.NOT_ATTEMPTED: ("○", GREY),
    Status.WITHHELD: ("–", BLUE),
    Status.CRASHED: ("✗", RED),
    Status.MISTAKE: ("✗", AMBER),
    Status.WRONG: ("✗", AMBER),
    Status.DELEGATED: ("✗", AMBER),
}


@dataclass(frozen=True, repr=False)
class Card:
    colour: str
    headline: str
    body: str = ""
    preformatted: str = ""

    def __repr__(self) -> str:
        return "\n".join(part for part in (self.headline, self.body, self.preformatted) if part)

    def _repr_html_(self) -> str:
        # The text inherits the theme's colour, and the tint is translucent, so both themes read well.
        frame = (
            f"border-left:4px solid {self.colour};background:{self.colour}1f;padding:.5em .9em;max-width:56em"
        )
        content = f"<b>{inline_html(self.headline)}</b>"
        if self.body:
            content += f'<div style="margin-top:.3em;white-space:pre-wrap">{inline_html(self.body)}</div>'
        if self.preformatted:
            # An exported notebook would give it the text's font, and the marks would miss their code.
            style = "margin:.6em 0 .2em;background:none;white-space:pre-wrap;font-family:monospace"
            content += f'<pre style="{style}">{html.escape(self.preformatted)}</pre>'
        return f'<div class="foldwise-card tex2jax_ignore mathjax_ignore" style="{frame}">{content}</div>'


def inline_html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r'<code style="background:#8882;color:inherit">\1</code>', html.escape(text))


def verdict_card(key: Key, verdict: Verdict, language: Language) -> Card:
    mark, colour = LOOKS[verdict.status]
    headline = f"{mark} {key.heading.into(language)} · {verdict.headline.into(language)}"
    return Card(colour, headline, verdict.advice.into(language), verdict.evidence.into(language))
