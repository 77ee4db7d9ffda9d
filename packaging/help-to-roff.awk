# Turns one --help text into roff. `command` is its command, or empty for the overview.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return "\\&" text
}

function overview_section(title) {
    if (command == "")
        print ".SH " toupper(title)
}

sub(/^Usage: /, "") {
    print (command == "" ? ".SH SYNOPSIS" : ".SS " command)
    print "\\fB" escaped($0) "\\fR"
    overview_section("description")
    next
}

/^$/ { paragraph = 1; next }

/^(Commands|Options|Exit status):$/ { overview_section(substr($0, 1, length($0) - 1)); next }

# An indented line is a term, perhaps with a value, and after a wider gap what it means.
match($0, /^  [^ ]+( [^ ]+)?  +/) {
    term = substr($0, 3, RLENGTH - 2)
    meaning = substr($0, RLENGTH + 1)
    sub(/ +$/, "", term)
    print ".TP\n\\fB" escaped(term) "\\fR\n" escaped(meaning)
    paragraph = 1
    next
}

{
    if (paragraph)
        print ".PP"
    paragraph = 0
    print escaped($0)
}
