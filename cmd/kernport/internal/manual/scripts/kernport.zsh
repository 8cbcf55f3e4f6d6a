#compdef kernport

_kernport() {
	local -a offers
	offers=(${(f)"$(${~words[1]} completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then
		offers=("${(@)${(@)offers//:/\\:}/$'\t'/:}")
		_describe kernport offers
	else
		compset -P '-*='
		_files
	fi
}

if [[ $funcstack[1] == _kernport ]]; then
	_kernport "$@"
else
	compdef _kernport kernport
fi
