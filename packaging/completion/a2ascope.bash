# Completion for bash. The program says what fits: see src/cli/completion.hpp.
# shellcheck shell=bash
_a2ascope() {
    # COMP_WORDS would have three words for --scale=log. Bash replaces only the last of them, which is $2.
    local line=${COMP_LINE:0:COMP_POINT} words kind word
    # shellcheck disable=SC2162 # A backslash keeps a word whole here too.
    read -a words <<<"$line"
    [[ -n $2 || $line != *[[:space:]] ]] || words+=("")
    local kept=${words[-1]%"$2"}

    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do COMPREPLY+=("${word#"$kept"}"); done
    } < <("${1/#\~/$HOME}" complete "${words[@]:1}" 2>/dev/null)

    case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    programs)
        compopt -o default
        [[ -z $2 || $2 == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$2") ;;
    words) [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace ;;
    esac
}
complete -F _a2ascope a2ascope
