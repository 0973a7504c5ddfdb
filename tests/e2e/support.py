"""What the end-to-end tests share."""
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("RUBE", ROOT / "build" / "rube")).resolve()
IS_SANITIZED = "-fsanitize" in os.environ.get("RUBE_CFLAGS", "")


def need(tool):
    """Return the path of a program. Without it the test is skipped, or in CI fails."""
    path = shutil.which(tool)
    if path:
        return path
    missing(f"{tool} is not installed")


def missing(what):
    """Skip the test for want of something, or in CI fail it."""
    message = f"{what}; run 'make setup-test'"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def ulimit(limits):
    """A preexec_fn that sets limits, given as {resource.RLIMIT_CPU: 20}."""
    def apply():
        for which, most in limits.items():
            resource.setrlimit(which, (most, resource.getrlimit(which)[1]))
    return apply


def tool(name, *arguments, folder, **options):
    """Run another program, which must succeed, and return its standard output."""
    done = subprocess.run([need(name), *map(str, arguments)], cwd=folder, capture_output=True,
                          stdin=subprocess.DEVNULL, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def link_with_library(source, folder):
    """Build a C program, and return its path. Our library needs the libraries of the command."""
    needed = tool("readelf", "-d", BINARY, folder=folder, text=True)
    libraries = [f"-l:{line.split('[')[1].rstrip(']')}" for line in needed.splitlines()
                 if "NEEDED" in line and "san.so" not in line]
    program = folder / Path(source).stem
    tool("cc", "-std=c11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
         *os.environ.get("RUBE_CFLAGS", "").split(), f"-I{ROOT}/include", source,
         BINARY.parent / "librube.a", *libraries, "-o", program, folder=folder)
    return program
