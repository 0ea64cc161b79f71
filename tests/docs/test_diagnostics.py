"""The codes in the source, in docs/diagnostics.md and in the table for --no-warn are the same."""
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The functions that take a code, as their first string.
SEVERITIES = {"kr_log_error": "error", "kr_log_warning": "warning", "kr_log_note": "note",
              "kr_import_fail_at": "error", "kr_import_warn": "warning",
              "kr_row_error": "error", "kr_row_note": "note"}


def codes_in_source():
    codes = defaultdict(set)
    for path in ROOT.glob("src/**/*.[ch]"):
        calls = re.findall(rf'\b({"|".join(SEVERITIES)})\([^;"]*"([a-z0-9-]+)",', path.read_text())
        for function, code in calls:
            codes[code].add(SEVERITIES[function])
    return codes


class Codes(unittest.TestCase):
    def test_the_manual_lists_each_code_once_with_its_severities(self):
        page = (ROOT / "docs/diagnostics.md").read_text()
        rows = re.findall(r"^\| `([a-z0-9-]+)` \| ([a-z, ]+) \|", page, re.M)
        self.assertEqual(len(rows), len(dict(rows)))
        self.assertEqual(
            {(code, each) for code, severities in rows for each in severities.split(", ")},
            {(code, each) for code, severities in codes_in_source().items() for each in severities})

    def test_every_warning_and_note_can_be_turned_off(self):
        table = re.findall(r'^    "(.*)",$', (ROOT / "src/report/codes.c").read_text(), re.M)
        self.assertEqual(table, sorted(table))
        self.assertEqual(set(table), {code for code, severities in codes_in_source().items()
                                      if severities != {"error"}})
