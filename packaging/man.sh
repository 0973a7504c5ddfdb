#!/bin/sh
# Writes the man page, from what the command itself says when asked for help.
# usage: man.sh RUBE PREFIX
set -eu

rube=$1 prefix=$2

escaped() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
}

# Options become tagged paragraphs, and other indented lines keep their layout.
as_section() {
    escaped | awk '
        function lay_out(wanted) {
            if (wanted != is_laid_out)
                print wanted ? ".IP\n.nf" : ".fi\n.PP"
            is_laid_out = wanted
        }
        /^usage: / { sub(/^usage: /, ""); sub(/ \[OPTIONS\]$/, ""); print ".SS " $0; next }
        /^$/ { next }
        /^  \\-/ {
            if (is_laid_out)
                print ".fi"
            is_laid_out = 0
            line = substr($0, 3)
            match(line, /^(\\-o, )?[^ ]+/)
            name = substr(line, 1, RLENGTH)
            line = substr(line, RLENGTH + 1)
            match(line, /^( \\\(aq.*\\\(aq | [^ ]+)?/)
            value = substr(line, 1, RLENGTH)
            line = substr(line, RLENGTH + 1)
            sub(/^ +/, "", line)
            print ".TP\n\\fB" name "\\fI" value "\\fR\n\\&" line
            next
        }
        { lay_out(sub(/^  /, "\\\\\\&")); print }'
}

help=$("$rube" --help)
data=$(printf '%s\n' "$prefix/share/rube" | escaped)

cat <<END
.TH RUBE 1 "" "$("$rube" --version)"
.nh
.ad l
.SH NAME
rube \\- run simulation models, and bring their drawings to life
.SH SYNOPSIS
.B rube
.IR COMMAND " [" ARGUMENTS ]
.br
.B rube
.RI [ COMMAND ]
.B \\-\\-help
.br
.B rube \\-\\-version
.SH DESCRIPTION
$(echo "$help" | escaped | sed -n 's/^  \([a-z]*\)  *\(.*\)/.TP 10\n.B \1\n\2/p')
.SH COMMANDS
END
for command in $(echo "$help" | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    "$rube" "$command" --help | as_section
done
cat <<END
.SH EXIT STATUS
$(echo "$help" | sed -n '/^Exit status: /,$p' | sed 's/^Exit status: //' | escaped)
.SH FILES
.TP
.I $data/models
Example models.
.TP
.I $data/schemas
The schemas, and an XML catalog that finds them by namespace.
.TP
.IR "$data/library" ", " "$data/xslt"
Copies of the components, themes and stylesheets that are built in.
.SH EXAMPLES
Animate a four\\-stroke engine, for a browser:
.IP
rube run $data/models/engine/engine.mxl \\-o engine.svg
.SH SEE ALSO
The manual, which begins at
.IR $(printf '%s\n' "$prefix" | escaped | sed 's/ /\\ /g')/share/doc/rube/docs/README.md .
END
