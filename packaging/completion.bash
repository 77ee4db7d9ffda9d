# Bash completion for sweepbench. Commands and options are read from its --help.

# Prints the words that may stand at the cursor, or nothing where a file name is expected.
_sweepbench_words() {
    local program=$1 current=$2 previous=$3
    if ((COMP_CWORD == 1)); then
        "$program" --help 2>/dev/null | sed -n 's/^  \([a-z-][a-z-]*\) .*/\1/p'
        return
    fi
    # What follows -- is another program's command line.
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]] || return
    if [[ $previous == --format && ${COMP_WORDS[1]} == export ]]; then
        echo hyperfine gbench github extrap best header
    elif [[ $previous == --format ]]; then
        echo text md csv latex
    elif [[ $previous == --machines ]]; then
        echo all
    elif [[ $current == -* ]]; then
        "$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p'
    fi
}

_sweepbench() {
    local words
    words=$(_sweepbench_words "${1/#\~\//$HOME/}" "$2" "$3")
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _sweepbench sweepbench
