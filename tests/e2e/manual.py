"""The pages of the manual, and their fenced blocks."""
import re

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def for_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def prose_of(page):
    return FENCE.sub("", text_of(page))


def blocks(page):
    """The language and the text of each."""
    return FENCE.findall(text_of(page))


def fenced(page, language):
    return [text for found, text in blocks(page) if found == language]
