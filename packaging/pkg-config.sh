#!/bin/sh
# Writes rube.pc.
# usage: pkg-config.sh PREFIX LIBDIR VERSION [WHAT THE STATIC LIBRARY NEEDS]...
# shellcheck disable=SC2016 # those variables are pkg-config's
set -eu

escaped() {
    printf '%s\n' "$1" | sed 's/[ #]/\\&/g'
}

prefix=$1 libdir=$2 version=$3
shift 3

# A program remembers where the library is, unless the loader looks there anyway.
rpath=' -Wl,-rpath,${libdir}'
[ "$prefix" != /usr ] || rpath=

# With Requires.private, even users of the shared library would need those packages' headers.
cat <<END
prefix=$(escaped "$prefix")
libdir=$(escaped "$libdir")
includedir=\${prefix}/include
pkgdatadir=\${prefix}/share/rube

Name: rube
Description: Simulation models that animate their drawings
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir}$rpath -lrube -lm -pthread
Libs.private: $*
END
