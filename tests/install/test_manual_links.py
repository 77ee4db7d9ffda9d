"""Every link in the manual leads to a file, and to a heading in it."""

import pytest
from manual_pages import anchors, links
from support import REPO

README = REPO / "README.md"
PAGES = sorted((REPO / "docs").glob("*.md"))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {path for path, _ in links(README)} == set()
