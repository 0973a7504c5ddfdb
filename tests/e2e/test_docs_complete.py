"""The references of the manual name all that the product has, and nothing else.

Those of DXL and of the built-in functions need the library's tables: see tests/unit/test_manual.c.
"""
import re
import sys

from support import ROOT, tool


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_the_reference_of_mxl_is_current(tmp_path):
    tool(sys.executable, ROOT / "tools/reference.py", ROOT / "schemas/mxl.xsd", "page.md",
         folder=tmp_path)
    made = text_of(tmp_path / "page.md")
    assert made == text_of("docs/mxl-reference.md"), "run 'make reference'"
