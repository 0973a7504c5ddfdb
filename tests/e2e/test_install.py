"""`make install` and `make deb`, with the build under test as it stands."""
import os
import re
import shlex
import shutil
import subprocess

import pytest

from support import BINARY, ROOT, need, tool

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
BUILT = "rube", "librube.a", "librube.so"
PROGRAM = """#include <rube.h>
int main(void)
{
    rube_diagnostics *diagnostics = rube_diagnostics_new();
    rube_model *model = rube_model_read(MODEL, diagnostics);
    puts(model ? rube_version() : "unread");
    rube_model_free(model);
    rube_diagnostics_free(diagnostics);
}
"""


def make(*arguments, build=BINARY.parent, **options):
    tool("make", *arguments, f"BUILD={build}", *(f"-o{build / name}" for name in BUILT),
         folder=ROOT, env=ENVIRONMENT, **options)


def said(*words, folder=ROOT, **variables):
    return tool(*words, folder=folder, env=ENVIRONMENT | variables, encoding="utf-8")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "my prefix"
    make("install", f"PREFIX={folder}", "DESTDIR=", umask=0o077)
    return folder


@pytest.fixture(scope="module")
def version():
    return said(BINARY, "--version").split()[1]


@pytest.fixture(scope="module")
def options():
    """Each command's options, as its help lists them."""
    commands = re.findall(r"^  (\w+)", said(BINARY, "--help"), re.M)
    found = {command: re.findall(r"^  (?:-o, )?(--\S+)", said(BINARY, command, "--help"), re.M)
             for command in commands}
    assert "--seed" in found["run"] and "--output" in found["new"]
    return found


def test_everyone_can_read_what_is_installed(prefix):
    assert [path for path in prefix.rglob("*") if not path.stat().st_mode & 0o004] == []


def test_the_installed_command_animates_the_installed_engine(prefix, rube):
    said(prefix / "bin/rube", "run", prefix / "share/rube/models/engine/engine.mxl", "-o", "a.svg",
         folder=rube.folder)
    assert "<animate" in (rube.folder / "a.svg").read_text(encoding="utf-8")


def test_both_libraries_show_just_the_functions_of_the_header(prefix):
    shared, static = (set(said("nm", "-j", "--defined-only", flag, prefix / "lib" / name).split())
                      for flag, name in [("-D", "librube.so"), ("-g", "librube.a")])
    header = said("cc", "-E", "-P", prefix / "include/rube.h")
    declared = set(re.findall(r"\b(rube_\w+)\(", re.sub(r"typedef [^;]*;", "", header)))
    assert shared == static - {"librube.o:"} == declared


@pytest.mark.parametrize("is_static", [False, True])
def test_a_program_is_built_with_pkg_config(prefix, version, tmp_path, is_static):
    (tmp_path / "example.c").write_text(PROGRAM)
    flags = said("pkg-config", "--cflags", "--libs", *["--static"] * is_static, "rube",
                 PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
    said("cc", "example.c", f'-DMODEL="{ROOT}/models/savings.mxl"', "-Wl,--as-needed",
         *[prefix / "lib/librube.a"] * is_static, *shlex.split(flags),
         *os.environ.get("RUBE_CFLAGS", "").split(), "-o", "example", folder=tmp_path)
    assert said(tmp_path / "example") == f"{version}\n"
    needed = re.findall(r"NEEDED +(librube\S+)", said("objdump", "-p", tmp_path / "example"))
    assert needed == ([] if is_static else ["librube.so.0"])


def test_the_catalog_finds_the_schemas(prefix, rube):
    model = prefix / "share/rube/models/engine/engine.mxl"
    rube("convert", model, "-o", "m.dxl")
    rube("run", model, "-o", "m.rec")
    (rube.folder / "bad.mxl").write_text('<mxl xmlns="urn:rube:mxl:1"><nonsense/></mxl>')
    catalog = (prefix / "share/rube/schemas/catalog.xml").as_uri()
    for kind, path, status in [("mxl", model, 0), ("dxl", "m.dxl", 0), ("recording", "m.rec", 0),
                               ("mxl", "bad.mxl", 3)]:
        done = subprocess.run([need("xmllint"), "--nonet", "--noout", "--schema",
                               f"urn:rube:{kind}:1", path], cwd=rube.folder, capture_output=True,
                              env=ENVIRONMENT | {"XML_CATALOG_FILES": catalog})
        assert done.returncode == status, done.stderr


def test_the_man_page_has_every_word_of_the_help(prefix, options):
    done = subprocess.run([need("groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n",
                           prefix / "share/man/man1/rube.1"], capture_output=True, encoding="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    page = " ".join(done.stdout.split())
    for command in options:
        words = said(BINARY, command, "--help").replace(" [OPTIONS]", "").split()[1:]
        assert " ".join(words) in page


def offered_by_bash(prefix, line):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _rube "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return said("bash", "-c", script, "bash", prefix / "share/bash-completion/completions/rube",
                BINARY, *line.split(" ")).split()


def test_bash_completes_every_command_and_option(prefix, options):
    assert offered_by_bash(prefix, "") == [*options, "--help", "--version"]
    for command, names in options.items():
        assert offered_by_bash(prefix, f"{command} --") == [*names, "--help"]


def test_bash_completes_choices_and_otherwise_leaves_it_to_files(prefix):
    for line, offered in [("sw", ["sweep"]), ("run m --format ", ["text", "json"]),
                          ("new f", ["fsm", "fbm"]), ("run ", []), ("run m --scene ", []),
                          ("nonsense ", [])]:
        assert offered_by_bash(prefix, line) == offered


def test_zsh_is_told_every_option(prefix, options):
    script = """fpath=($1); autoload _rube; _arguments() { print -l -- "$@" }
        words=($2 sweep --); CURRENT=3; _rube"""
    told = said("zsh", "-fc", script, "zsh", prefix / "share/zsh/site-functions", BINARY)
    assert re.findall(r"^\*(--[\w-]+)\[", told, re.M) == options["sweep"]
    assert re.search(r"^\*--format\[.*\]:text\|json:\(text json\)$", told, re.M)


def test_a_staged_copy_does_not_know_its_stage_and_uninstalls(prefix, tmp_path):
    where = f"DESTDIR={tmp_path}", "PREFIX=/opt/rube"
    make("install", *where)
    staged = tmp_path / "opt/rube"
    assert files_in(staged) == files_in(prefix)
    for name in "lib/pkgconfig/rube.pc", "share/man/man1/rube.1":
        text = (staged / name).read_text()
        assert "/opt/rube" in text and tmp_path.name not in text
    (staged / "share/rube/models/mine.mxl").touch()
    make("uninstall", *where)
    assert files_in(tmp_path) == {"opt/rube/share/rube/models/mine.mxl"}


@pytest.mark.repetitive(keep=0)
def test_the_debian_package(version, tmp_path):
    need("dpkg-shlibdeps")
    for name in BUILT:
        shutil.copy(BINARY.parent / name, tmp_path)
    make("deb", "DEB_FLAGS=-Znone", build=tmp_path)
    package, = tmp_path.glob(f"rube_{version}_*.deb")
    depends = said("dpkg-deb", "--field", package, "Depends")
    assert re.search(r"libxslt1\.1 \(>= ", depends) and "libgvc6" in depends
    assert "rube" not in depends and "libmicrohttpd" not in depends
    assert "libmicrohttpd12" in said("dpkg-deb", "--field", package, "Recommends")
    owners = {line.split()[1] for line in said("dpkg-deb", "--contents", package).splitlines()}
    assert owners == {"root/root"}

    said("dpkg-deb", "--raw-extract", package, tmp_path / "root")
    said("md5sum", "--check", "DEBIAN/md5sums", folder=tmp_path / "root")
    usr = tmp_path / "root/usr"
    said(usr / "bin/rube", "run", usr / "share/rube/models/engine/engine.mxl", "-o", "a.x3d",
         folder=tmp_path)
    assert "<TimeSensor" in (tmp_path / "a.x3d").read_text(encoding="utf-8")
    assert "rpath" not in next(usr.glob("lib/*/pkgconfig/rube.pc")).read_text()
    notices = (usr / "share/doc/rube/copyright").read_text(encoding="utf-8")
    assert "The rube authors" in notices and "by Duktape authors" in notices
    if (ROOT / "node_modules/x_ite").exists():
        assert "Holger Seelig" in notices and "UBUNTU FONT LICENCE" in notices
