import collections
import csv
import json
import random
import subprocess
import sys

import pytest

from support import BINARY


class Rube:
    """The command, run in a test's own folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        options.setdefault("timeout", 120)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([BINARY, *map(str, arguments)], cwd=self.folder, encoding="utf-8",
                              errors="replace", capture_output=True, **options)
        # A sanitizer's exit status is that of a faulty model.
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
        return done

    def write(self, body, name="m.mxl"):
        """Write a model whose first line is the <mxl> tag together with that of `body`."""
        (self.folder / name).write_text(f"<mxl>{body}</mxl>\n", encoding="utf-8")
        return name

    def results(self, body, *arguments):
        return json.loads(self("run", self.write(body), "--format", "json", *arguments).stdout)

    def statistics(self, body, *arguments):
        return self.results(body, *arguments)["statistics"]

    def printed(self, body, *arguments):
        return self("run", self.write(body), *arguments).stderr.splitlines()

    def log(self, body, *arguments):
        """The printed lines in short: "0:a 1.5:b"."""
        lines = self.printed(body, *arguments)
        return " ".join(line[1:].replace("] ", ":", 1) for line in lines if line.startswith("["))

    def error(self, body, *arguments, status=1):
        """The one error of a run."""
        found = [line for line in self.errors(body, *arguments, status=status)
                 if ": error: " in line]
        assert len(found) == 1, found
        return found[0]

    def table(self, body, *arguments):
        """The rows of the CSV output without its header, numbers as floats."""
        text = self("run", self.write(body), "-o", "csv:-", *arguments).stdout
        return [[number_or_text(cell) for cell in row] for row in csv.reader(text.splitlines())][1:]

    def errors(self, body, *arguments, status=1):
        """The diagnostics of a run, without their excerpts."""
        lines = self("run", self.write(body), *arguments, status=status).stderr.splitlines()
        return [line for line in lines if ": error: " in line or ": warning: " in line]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def pytest_addoption(parser):
    parser.addoption("--thin", action="store_true", help="run fewer cases of repetitive tests")
    parser.addoption("--half", action="store_true", help="run only every other test")
    parser.addoption("--most-cases", type=int, default=sys.maxsize, metavar="N",
                     help="run at most N cases of any test")


def pytest_configure(config):
    config.addinivalue_line("markers", "repetitive(keep): most of its cases, or all, take paths "
                            "through the code that others take; --thin runs so many of them")


def pytest_collection_modifyitems(config, items):
    """The cases that are kept are drawn, since every n-th would miss values of some parameters."""
    cases = collections.defaultdict(list)
    for item in items:
        keep = config.getoption("most_cases")
        if config.getoption("thin") and (mark := item.get_closest_marker("repetitive")):
            keep = min(keep, mark.kwargs["keep"])
        cases[item.function, keep].append(item)
    dropped = {item for (_, keep), group in cases.items()
               for item in random.Random(0).sample(group, max(len(group) - keep, 0))}
    if config.getoption("half"):
        dropped.update(item for group in list(cases.values())[1::2] for item in group)
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]


def pytest_assertrepr_compare(op, left, right):
    """Of two long documents, show only where they part."""
    if op == "==" and isinstance(left, (str, bytes, list)) and type(left) is type(right) \
            and len(repr(left)) + len(repr(right)) > 4000:
        at = next((i for i, (a, b) in enumerate(zip(left, right)) if a != b),
                  min(len(left), len(right)))
        near = slice(at, at + 1) if isinstance(left, list) else slice(max(at - 60, 0), at + 60)
        return [f"{len(left)} items == {len(right)} items, but they differ at {at}",
                repr(left[near])[:300], repr(right[near])[:300]]


@pytest.fixture
def rube(tmp_path):
    return Rube(tmp_path)
