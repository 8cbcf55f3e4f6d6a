# bash completion for kernport
_kernport() {
	local line=${COMP_LINE:0:COMP_POINT} words offer
	read -r -a words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=("")
	COMPREPLY=()
	while IFS=$'\t' read -r offer _; do
		# bash takes what follows = for a word of its own.
		[[ $COMP_WORDBREAKS == *=* ]] && offer=${offer#*=}
		COMPREPLY+=("$offer")
	done < <("${1/#\~/$HOME}" completion words -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _kernport kernport
