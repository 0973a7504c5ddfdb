#!/bin/sh
# Sums up the lines that the tests have run, by folder, and fails if they are too few in all.
# usage: coverage.sh FOLDER PERCENT OBJECT...
# FOLDER holds the raw profiles. It gets report.txt, which has each file, and the merged profile.
set -eu

folder=$1 least=$2
shift 2
llvm-profdata merge -sparse "$folder"/*.profraw -o "$folder/merged.profdata"
objects=$(printf ' -object %s' "$@")
# shellcheck disable=SC2086 # a list of words
llvm-cov report -instr-profile "$folder/merged.profdata" -ignore-filename-regex '^/usr/|/include/' \
    $objects >"$folder/report.txt"

awk -v least="$least" '
    $1 ~ /\.[ch]$/ {
        split($1, parts, "/")
        layer = parts[1] == "engine" ? "engine/" parts[2] : parts[1]
        lines[layer] += $8; missed[layer] += $9
        lines["total"] += $8; missed["total"] += $9
    }
    function share(name) { return 100 * (1 - missed[name] / lines[name]) }
    END {
        for (layer in lines)
            printf "%-16s %6d lines %5.1f%%\n", layer, lines[layer], share(layer) | "sort"
        exit share("total") < least
    }' "$folder/report.txt"
