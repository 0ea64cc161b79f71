# shellcheck shell=bash
# Bash completion for keyrender. It asks the program, so it never goes out of date.
_keyrender() {
    local program=$1 word=$2 previous=$3 choices
    if [[ $word == -* ]]; then
        # After a command, only its own flags.
        local help=(--help-all)
        if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]-} == [a-z]* ]]; then
            help=("${COMP_WORDS[1]}" --help)
        fi
        choices=$("$program" "${help[@]}" 2>/dev/null | grep -o '^  --[^ ]*')
    elif ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
    elif [[ $previous == --* ]]; then
        # A flag with named values lists them when it is given a wrong one.
        choices=$("$program" "$previous" '?' --version 2>&1 |
            sed -n "s/.* takes \([a-z, -]* or [a-z-]*\), not.*/\1/p" | sed -E 's/,| or / /g')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}
complete -o default -F _keyrender keyrender
