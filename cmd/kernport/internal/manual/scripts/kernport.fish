# fish completion for kernport
function __kernport_offers
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program $words[1]
    set -e words[1]
    set -g __kernport_words (command $program completion words -- $words "$current" 2>/dev/null)
    set -q __kernport_words[1]
end
complete -c kernport -f -n __kernport_offers -a '$__kernport_words'
