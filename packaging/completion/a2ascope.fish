# Completion for fish. The program says what fits: see src/cli/completion.hpp.
function __a2ascope_answer
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    command $program complete $words[2..-1] "$current" 2>/dev/null
end

function __a2ascope_wants
    set -l answer (__a2ascope_answer)
    contains -- "$answer[1]" $argv
end

function __a2ascope_words
    set -l answer (__a2ascope_answer)
    string join \n -- $answer[2..-1]
end

complete -c a2ascope -f -a '(__a2ascope_words)'
complete -c a2ascope -n '__a2ascope_wants files programs' -F
complete -c a2ascope -n '__a2ascope_wants folders' -a '(__fish_complete_directories)'
complete -c a2ascope -n '__a2ascope_wants programs' -a '(__fish_complete_command)'
