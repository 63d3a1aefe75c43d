"""Blocks that list pages. All are made from the pages' own links, so none can drift."""

import json
import re
from html import escape
from itertools import groupby

from cudabook.book import markdown
from cudabook.book.book import Book
from cudabook.book.page import ROLE, Page, Piece, Role
from cudabook.errors import CudabookError

TOPICS = (
    "Programming model",
    "Hardware",
    "Memory",
    "Compiling",
    "Correctness",
    "Performance",
    "Concurrency",
    "Tools",
    "Algorithms",
)


def alphabetical(entry: Page) -> str:
    return entry.term.lower().lstrip("_")


def _term(entry: Page) -> str:
    return f"{{term}}`{entry.term}`"


def _borrowed(text: str) -> str:
    """Another page's sentence, without the roles that only mean something there."""

    def words(role: re.Match[str]) -> str:
        if role[1] in ("term", "doc"):
            return markdown.escape(re.sub(r"\s*<[^<>]*>$", "", role[3]))
        return {"claim": "", "measured": "…"}.get(role[1], role[0])

    text = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", ROLE.sub(words, text))
    return re.sub(r"\s+([.,;:])(?=\s|$)", r"\1", text).replace("**", "")


def terms(book: Book, page: Page, piece: Piece) -> str:
    linked = book.linked(page)
    own = [entry for entry in linked if entry.day == page.day]
    others = sorted((entry for entry in linked if entry not in own), key=alphabetical)
    lines = [f"- {_term(entry)}: {_borrowed(entry.answer)}" for entry in own]
    also = [f"\nAlso on this page: {', '.join(map(_term, others))}."] if others else []
    return "\n".join(lines + also) or "This page links no glossary entry yet."


def _why(day: Page, role: Role) -> str:
    """The sentence with the link, or else the day's question if that would not stand alone."""
    sentence = _borrowed(role.sentence).rstrip(":")
    whole = sentence.endswith((".", "?")) and not re.search(r"…|^[|#`]|```|\n", sentence)
    return (
        f"“{sentence}”" if whole and len(sentence) < 260 else re.sub(r"^Day \d+: ", "", day.title)
    )


def where_met(book: Book, page: Page, piece: Piece) -> str:
    given = {
        int(n): " ".join(why.split())
        for n, why in re.findall(r"^(\d+): (.+(?:\n(?!\d+: ).+)*)", piece.source, re.M)
    }
    lines = []
    for day in book.of_kind("day"):
        if role := book.linked(day).get(page):
            why = given.pop(day.day or 0, None) or _why(day, role)
            lines.append(f"- {{day}}`Day {day.day} <{day.day}>`: {why}")
    for number in given:
        raise CudabookError(
            f"day {number} has a reason here, but does not link this term. "
            f"Link it there with {_term(page)}, or drop the line."
        )
    return "\n".join(lines) or "No day links this term yet."


def glossary(book: Book, page: Page, piece: Piece) -> str:
    entries = sorted(book.of_kind("term"), key=alphabetical)
    if piece.argument == "topics":
        listed = [str(entry.meta.get("topic")) for entry in entries]
        topics = [t for t in dict.fromkeys([*TOPICS, *sorted(listed)]) if t in listed]
        groups = [(t, [e for e in entries if str(e.meta.get("topic")) == t]) for t in topics]
        return "\n\n".join(f"### {t}\n\n{' · '.join(map(_term, group))}" for t, group in groups)
    return "\n\n".join(
        f"**{letter}**\n\n" + "\n".join(f"- {_term(e)}: {_borrowed(e.answer)}" for e in group)
        for letter, group in groupby(entries, lambda entry: alphabetical(entry)[0].upper())
    )


def days(book: Book, page: Page, piece: Piece) -> str:
    def item(day: Page) -> str:
        question = re.sub(r"^Day \d+: ", "", day.title)
        return f"- {{day}}`Day {day.day} <{day.day}>` {question}"

    return markdown.boxed("cb-days", "\n".join(map(item, book.of_kind("day"))))


def errors(book: Book, page: Page, piece: Piece) -> str:
    def item(error: Page) -> str:
        messages = [markdown.plain(error.title), *map(str, error.meta.get("messages") or ())]
        link = f'<a href="{"../" * page.name.count("/")}{error.name}.html">'
        title, answer = (escape(markdown.plain(_borrowed(t))) for t in (error.title, error.answer))
        answer = re.split(r"(?<=\.) (?=[A-Z])", answer)[0]
        patterns = escape(json.dumps(messages))
        return f'<li data-messages="{patterns}">{link}{title}</a> <span>{answer}</span></li>'

    pages = sorted(book.of_kind("error"), key=lambda error: markdown.plain(error.title).lower())
    return "\n".join(
        [
            '<div class="cb-finder">',
            '<label for="cb-message">Paste your message</label>',
            '<textarea id="cb-message" rows="3" spellcheck="false"></textarea>',
            '<p id="cb-matches" role="status"></p>',
            '<ul class="cb-errors">',
            *map(item, pages),
            "</ul>\n</div>",
        ]
    )
