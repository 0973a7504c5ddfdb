# Completion for bash. It reads the command's own help, so it knows whatever that rube knows.
# Where it has nothing to offer, bash completes the names of files.
# shellcheck shell=bash

_rube_commands() {
    "$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
}

# A line for each option: its name, and what it takes.
_rube_options() {
    "$1" "$2" --help | sed -n 's/^  \(-o, \)\{0,1\}\(--[a-z-]* [^ ]*\).*/\2/p'
}

_rube_candidates() {
    local rube=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        _rube_commands "$rube"
        echo --help --version
    elif [[ $word == -* ]]; then
        _rube_options "$rube" "$command" | cut -d ' ' -f 1
        echo --help
    elif [[ $previous == --* ]]; then
        _rube_options "$rube" "$command" | grep -e "^$previous .*|" | cut -d ' ' -f 2 | tr '|' ' '
    elif ((COMP_CWORD == 2)); then
        "$rube" "$command" --help | sed -n '1s/^usage: rube [a-z]* \([a-z]*|[a-z|]*\).*/\1/p' | tr '|' ' '
    fi
}

_rube() {
    mapfile -t COMPREPLY < <(compgen -W "$(_rube_candidates "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _rube rube
