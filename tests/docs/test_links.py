"""Every link in the manual leads somewhere, and every page and picture is linked."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from headings."""
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links():
    for page in PAGES:
        text = re.sub(r"`[^`\n]*`", "", prose(page))
        for target in re.findall(r'(?:\]\(|(?:src|href)=")([^)"\s]+)', text):
            if not re.match(r"\w+:", target):
                name, _, anchor = target.partition("#")
                yield page, target, (page.parent / name).resolve() if name else page, anchor


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        self.assertEqual([f"{page.name}: {target}" for page, target, path, anchor in links()
                          if not path.exists() or anchor and anchor not in anchors(path)], [])

    def test_each_page_and_picture_is_linked_from_another(self):
        linked = {path for page, _, path, _ in links() if path != page}
        self.assertEqual([path.name for path in ROOT.glob("docs/**/*.*") if path not in linked], [])
