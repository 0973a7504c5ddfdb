#compdef rube
# Completion for zsh. It reads the command's own help, so it knows whatever that rube knows.

local rube=${~words[1]} line
local -a found

if (( CURRENT == 2 )); then
    for line in ${(f)"$($rube --help 2>/dev/null)"}; do
        [[ $line =~ '^  ([a-z]+) +(.*)' ]] && found+=("$match[1]:$match[2]")
    done
    _describe command found
    return
fi

for line in ${(f)"$($rube $words[2] --help 2>/dev/null)"}; do
    if [[ $line =~ '^usage: rube [a-z]+ ([a-z]+[|][a-z|]+)' ]]; then
        found+=("1:kind:(${match[1]//|/ })")
    elif [[ $line =~ "^  (-o, )?(--[a-z-]+) ('[^']*'|[^ ]*) *(.*)" ]]; then
        local action=_files
        [[ $match[3] == *'|'* ]] && action="(${match[3]//|/ })"
        local rest="[${match[4]//]/\\]}]${match[3]:+:${match[3]//:/\\:}:$action}"
        found+=("*$match[2]$rest" ${match[1]:+"*-o$rest"})
    fi
done
shift words
(( CURRENT-- ))
_arguments $found '*:file:_files'
