"""Reads the links and headings of the manual's pages."""

import re


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links(page):
    """The (file, anchor) of each link and picture that stays within the repository."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r'(?:\]\(|<img src=")([^)"]+)', text):
        path, _, anchor = target.partition("#")
        if "://" not in path:
            yield ((page.parent / path).resolve() if path else page), anchor


def anchors(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
