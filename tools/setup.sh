#!/bin/sh
# Installs the Debian and npm packages that are missing for the build, and for each purpose named.
# usage: setup.sh [test] [lint] [bench] [coverage] [fuzz]
set -eu

packages_for() {
    case $1 in
    build)
        echo make gcc libc6-dev binutils pkgconf libxml2-dev libxslt1-dev libexpat1-dev librsvg2-dev \
            libglib2.0-dev libcairo2-dev libgraphviz-dev zlib1g-dev libjansson-dev fonts-dejavu-core
        echo libmicrohttpd-dev duktape-dev libzip-dev dpkg-dev
        ;;
    test)
        echo libcmocka-dev locales python3 python3-pytest python3-pytest-xdist python3-pil \
            python3-selenium chromium chromium-driver view3dscene xvfb xauth libgl1-mesa-dri \
            xsltproc libxml2-utils librsvg2-bin inkscape libsundials-dev ffmpeg blender python3-numpy
        echo graphviz
        echo python3-lxml python3-cssselect # for Inkscape's extensions
        echo ninja-build strace
        echo groff-base zsh
        echo openmpi-bin libopenmpi-dev
        ;;
    lint) echo clang-format clang-tidy libcmocka-dev libsundials-dev shellcheck python3 flake8 mypy python3-selenium ;;
    coverage) packages_for test && echo clang llvm libclang-rt-dev ;;
    bench) echo g++ libsystemc-dev libsundials-dev python3 python3-scipy python3-simpy3 python3-selenium chromium chromium-driver ;;
    fuzz) echo clang llvm libclang-rt-dev python3 ;;
    *)
        echo "usage: $0 [test] [lint] [bench] [coverage] [fuzz]" >&2
        exit 2
        ;;
    esac
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "setup: there is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    fi
}

install_debian_packages() {
    missing=
    for purpose in build "$@"; do
        packages=$(packages_for "$purpose")
        for package in $packages; do
            is_installed "$package" || missing="$missing $package"
        done
    done
    command -v npm >/dev/null || missing="$missing nodejs npm"
    [ -n "$missing" ] || return 0

    if ! command -v apt-get >/dev/null; then
        echo "setup: there is no apt-get. Install your system's equivalents of$missing," \
            "run 'npm ci', and run make again without the setup target." >&2
        exit 1
    fi

    echo "setup: installing$missing"
    as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 $missing
}

# The build needs only X_ITE. A copy of the lock file says what has been installed, and for what.
install_npm_packages() {
    case " $* " in
    *" test "* | *" coverage "* | *" lint "*) wanted=all choice=--include=dev ;;
    *) wanted=build choice=--omit=dev ;;
    esac
    for installed in all "$wanted"; do
        if cmp -s package-lock.json "node_modules/.lock-$installed"; then
            return 0
        fi
    done

    echo "setup: installing packages from npm"
    if npm ci "$choice" --ignore-scripts --no-audit --no-fund --loglevel=error; then
        cp package-lock.json "node_modules/.lock-$wanted"
    elif [ "$wanted" = build ]; then
        echo "setup: X_ITE could not be fetched, so rube will write no pages with 3D scenes." >&2
    else
        exit 1
    fi
}

cd "$(dirname "$0")/.."
install_debian_packages "$@"
install_npm_packages "$@"
