#!/bin/sh
# Makes a Debian package of what has been installed in STAGE, which is some folder's debian/rube.
# usage: VERSION=... MAINTAINER=... DUKTAPE=FOLDER X_ITE=[FOLDER] deb.sh STAGE OUTPUT [FLAG]...
set -eu
umask 022

stage=$1 output=$2
shift 2

part() {
    printf '\n\n==== %s ====\n\n' "$1"
}

# The notices are taken from the very files that were compiled in.
copyright() {
    cat LICENSE
    part "Duktape, the interpreter of JavaScript, is compiled in"
    sed -n '/^\/\* LICENSE.txt/,/^#if/s/^ \*\( \{1,2\}\|$\)//p' "$DUKTAPE/duktape.h"
    [ -n "$X_ITE" ] || return 0
    part "X_ITE, the player of 3D pages, is compiled in"
    cat "$X_ITE/LICENSE.md"
    for licence in "$X_ITE"/assets/fonts/*/*.txt; do
        set -- "${licence%/*}"/*.ttf
        if [ -f "$1" ]; then
            part "So are its $(basename "${licence%/*}") fonts"
            tr -d '\r' <"$licence"
        fi
    done
}

# dpkg-shlibdeps works only in what looks like a source package.
linked_packages() (
    cd "$stage/../.."
    printf 'Source: rube\n\nPackage: rube\nArchitecture: any\n' >debian/control
    found=$(dpkg-shlibdeps -O "$stage/usr/bin/rube" "$library")
    echo "${found#shlibs:Depends=}"
)

# Recommended and suggested is what rube loads or starts only when it is needed.
control() {
    cat <<END
Package: rube
Version: $VERSION
Architecture: $(dpkg --print-architecture)
Maintainer: $MAINTAINER
Installed-Size: $(du -sk "$stage/usr" | cut -f 1)
Depends: $depends, fonts-dejavu-core
Recommends: libmicrohttpd12
Suggests: ffmpeg, gcc | c-compiler, libc6-dev, openmpi-bin, pkgconf, view3dscene
Section: science
Priority: optional
Description: simulation models that animate their drawings
 rube runs state machines, block diagrams, equations, Petri nets, queueing
 networks and GPSS programs, alone or together. It reports their statistics,
 and animates SVG drawings and X3D scenes with them.
 .
 This package has the command, the C library and its header, the schemas,
 example models and the manual. "rube serve" needs libmicrohttpd12, GIF and MP4
 need ffmpeg, --native needs a C compiler, and studies on several machines
 need openmpi-bin.
END
}

library=$(find "$stage" -type f -name 'librube.so.*')
strip --strip-unneeded --remove-section=.comment "$stage/usr/bin/rube" "$library"
strip --strip-debug --enable-deterministic-archives "${library%/*}/librube.a"
gzip -9n "$stage/usr/share/man/man1/rube.1"
copyright >"$stage/usr/share/doc/rube/copyright"

mkdir "$stage/DEBIAN"
soname=$(objdump -p "$library" | sed -n 's/ *SONAME *//p')
echo "librube ${soname##*.} rube (>= $VERSION)" >"$stage/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$stage/DEBIAN/triggers"
depends=$(linked_packages)
control >"$stage/DEBIAN/control"
(cd "$stage" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
chmod -R go=u-w "$stage"
dpkg-deb --root-owner-group "$@" --build "$stage" "$output"
