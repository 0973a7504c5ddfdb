#!/bin/sh
# Writes C source that holds the given files and finds them by name: see base/resources.h.
# An argument is a path, which is its name too, or NAME=PATH.
# The assembler reads the files itself, so that megabytes take no time to compile.
set -eu

printf '#include "base/resources.h"\n\n#include <string.h>\n\n'
cat <<'END'
#define EMBED(symbol, file)                                                           \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol \
            ":\n.incbin \"" file "\"\n.byte 0\n.popsection");                         \
    extern const char symbol[] __attribute__((visibility("hidden")))

END
index=0
for file in "$@"; do
    printf 'EMBED(resource_%d, "%s");\n' "$index" "${file#*=}"
    index=$((index + 1))
done

printf '\nconst char *const resource_names[] = {\n'
for file in "$@"; do
    printf '    "%s",\n' "${file%%=*}"
done
printf '    NULL};\n\n'

printf 'struct bytes resource_find(const char *name)\n{\n'
index=0
for file in "$@"; do
    printf '    if (strcmp(name, "%s") == 0)\n' "${file%%=*}"
    printf '        return (struct bytes){resource_%d, %d};\n' "$index" "$(wc -c <"${file#*=}")"
    index=$((index + 1))
done
printf '    return (struct bytes){NULL, 0};\n}\n'
