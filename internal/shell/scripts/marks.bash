# Makes bash 4.4 or later send tty7's prompt marks. Safe to load twice.
if [[ $- == *i* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then

# The state is kept in arrays, which not even `set -a` exports.
if [[ -z ${__tty7_token-} ]]; then
	__tty7_token=("$$x$RANDOM$RANDOM") __tty7_host=("${HOSTNAME-}")
fi
if [[ -z ${__tty7_count-} ]]; then
	__tty7_count=(0) __tty7_ended_at=(-1) __tty7_arranged=('') __tty7_marks=('' '' '' '') __tty7_dir=('' '') __tty7_wrapped=('')
	__tty7_chunks=(0) __tty7_hidden=('')
fi

# `&& :` hands $? and $_ on without tripping `set -e`. The redirections hide the hooks from `set -x`
# and from bash-preexec, which would take them for the user's command. Marks go where the prompt
# does, to standard error, so that they keep their order if that is a pipe.
__tty7_first=('{ __tty7_ended "$?" "$_" && : "$_"; } 8>&1 9>&2 &>/dev/null')
__tty7_last=('{ __tty7_prompt "$?"; } 8>&1 9>&2 &>/dev/null')

# Bash copies a function at each call, so those that every prompt runs are short.
__tty7_ended() {
	if ((__tty7_ended_at != __tty7_count)); then
		__tty7_ended_at=("$__tty7_count") __tty7_text=('') __tty7_hidden=('')
		# After `exec 2>file` the prompt goes there too.
		[[ -t 9 || -p /dev/fd/9 ]] || { __tty7_hidden=(1) && command exec 9>/dev/tty; }
		[[ ${PWD-} == "$__tty7_dir" ]] || __tty7_moved
		# Output that goes through a pipe of its own, as to tee, gets time to arrive.
		[[ -t 8 || ! -t 9 || ! -p /dev/fd/8 ]] || command sleep 0.05
		if ((__tty7_count)); then
			builtin printf '\e]133;D;%s;tty7=%s;n=%s\a%s' "$1" "$__tty7_token" "$__tty7_count" "${__tty7_dir[1]}"
		else
			builtin printf %s "${__tty7_dir[1]}"
		fi >&9
	fi
	return "$1"
}

__tty7_precmd() { { __tty7_ended "$?"; } 8>&1 9>&2 &>/dev/null; }

# Keeps the directory with its report.
__tty7_moved() {
	local dir=${PWD-}
	dir=${dir//\%/%25}
	if [[ $dir == *[[:cntrl:]]* ]]; then
		local code hex char
		for code in {1..31} 127; do
			builtin printf -v hex %02x "$code"
			builtin printf -v char "\\x$hex"
			dir=${dir//"$char"/%$hex}
		done
	fi
	__tty7_dir=("${PWD-}" $'\e]7;file://'"$__tty7_host$dir"$'\a')
}

# Runs after the user's hooks, which may have rewritten the prompts.
__tty7_prompt() {
	((__tty7_ended_at == __tty7_count)) || __tty7_ended "$1" || :
	builtin test "${PS0-}:${PS1-}:${PS2-}:${PROMPT_COMMAND[*]-}:$SHELLOPTS:$BASHOPTS:${__tty7_hidden-}" = "$__tty7_wrapped" || __tty7_wrap "$1"
	builtin export -n PS0 PS1 PS2
}

# Puts the marks around the prompts. Those that count by themselves last until something changes.
__tty7_wrap() {
	local about=';sh=bash;v=3' tag start overtaken= lasting=
	[[ -o emacs || -o vi ]] || about+=';edit=0'
	# A hook that was just added behind this one may yet replace PS1.
	[[ ${PROMPT_COMMAND[1000]-__bp_interactive_mode} == __bp_interactive_mode && -z ${PROMPT_COMMAND[1001]-} ]] || overtaken=1
	if ! __tty7_writable PROMPT_COMMAND && [[ ${PROMPT_COMMAND[*]-} != *"$__tty7_last"* ]]; then
		# No hook of ours will run, so the prompt says everything.
		tag='tty7=$__tty7_token;n=$__tty7_count'
		start='$?;tty7=$__tty7_token;n=$((++__tty7_count[0]))\a\e]7;file://$__tty7_host${PWD//\%/%25}'
	elif [[ -z $overtaken ]] && builtin shopt -q promptvars; then
		# A failed history expansion shows a new prompt without running any hook, so PS1
		# counts. Expanding a prompt also puts this hook back if it was removed.
		tag='tty7=${__tty7_token#"${PROMPT_COMMAND[999]:=$__tty7_last}"};n=$__tty7_count'
		start='$?;tty7=$__tty7_token;n=$((++__tty7_count[0]))'
		lasting=1
	else
		tag="tty7=$__tty7_token;n=$((++__tty7_count[0]))"
		start="$1;$tag"
		[[ -z $overtaken ]] || builtin printf '\e]133;%s\a' "A;$start" "B;$tag$about" >&9
	fi
	local ps0=${PS0-} ps1=${PS1-} ps2=${PS2-}
	ps1=${ps1//"${__tty7_marks[0]}"} ps1=${ps1//"${__tty7_marks[1]}"}
	ps0=${ps0//"${__tty7_marks[2]}"} ps2=${ps2//"${__tty7_marks[3]}"}
	__tty7_marks=("\\[\\e]133;A;$start\\a\\]" "\\[\\e]133;B;$tag$about\\a\\]" "\\e]133;C;$tag\\a" "\\[\\e]133;K;$tag\\a\\]")
	if [[ -n ${__tty7_hidden-} ]]; then
		# A prompt that nobody sees sends its marks to the terminal itself, at the cost of a fork each.
		local mark i=0
		for mark in 'A;$?' B C K; do
			mark+=';tty7=$__tty7_token;n=$__tty7_count'
			((i != 1)) || mark+=$about
			__tty7_marks[i++]+="\$(builtin printf %s \"\\e]133;$mark\\a\" >/dev/tty)"
		done
	fi
	PS1=${__tty7_marks[0]}$ps1${__tty7_marks[1]} PS0=$ps0${__tty7_marks[2]} PS2=$ps2${__tty7_marks[3]}
	__tty7_arrange
	__tty7_wrapped=("${lasting:+$PS0:$PS1:$PS2:${PROMPT_COMMAND[*]}:$SHELLOPTS:$BASHOPTS:${__tty7_hidden-}}")
}

__tty7_writable() { builtin local "$@"; } 2>/dev/null

# Puts our hooks first and last. The user's string stays in element 0, where tools look for it.
__tty7_arrange() {
	[[ ${PROMPT_COMMAND[*]-} != "$__tty7_arranged" || -z $__tty7_arranged ]] || return 0
	__tty7_writable PROMPT_COMMAND || return 0
	local hook ahead hooks=() behind=()
	local -A seen=()
	for hook in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do
		if [[ $hook == *"$__tty7_first"$'\n'* ]]; then
			# A tool that wants to be first puts itself there again at every prompt.
			ahead=${hook%%"$__tty7_first"$'\n'*} hook=${hook#*"$__tty7_first"$'\n'}
			[[ $hook == "$ahead"* ]] || hook=$ahead$hook
		fi
		# Tools that cannot find their hook in an array add it again each time they load.
		[[ -z ${seen[.$hook]-} ]] || continue
		seen[.$hook]=1
		case $hook in
		"$__tty7_first" | "$__tty7_last" | '') ;;
		__bp_interactive_mode) behind=("$hook") ;; # bash-preexec wants this to be last
		*) hooks+=("$hook") ;;
		esac
	done
	if [[ ${hooks-} == __bp_precmd_invoke_cmd* ]]; then
		# bash-preexec takes long to get back to the front, so there we are the first of its own hooks.
		[[ ${precmd_functions-} == __tty7_precmd ]] || precmd_functions=(__tty7_precmd ${precmd_functions[@]+"${precmd_functions[@]}"})
	elif [[ ${hooks-} != "$__tty7_first"* ]]; then
		hooks[0]=$__tty7_first${hooks+$'\n'$hooks}
	fi
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then # only element 0 is run
		[[ $hooks == *"$__tty7_last" ]] || hooks[0]+=$'\n'$__tty7_last
	fi
	hooks[999]=$__tty7_last
	PROMPT_COMMAND=()
	for hook in "${!hooks[@]}"; do PROMPT_COMMAND[hook]=${hooks[hook]}; done
	PROMPT_COMMAND+=(${behind[@]+"${behind[@]}"})
	__tty7_arranged=("${PROMPT_COMMAND[*]}")
}

__tty7_report() {
	builtin printf '\e]133;L;tty7=%s;n=%s;len=%s\a' "$__tty7_token" "$__tty7_count" "${#READLINE_LINE}" >/dev/tty
}

# Takes one chunk of a long script.
__tty7_load() {
	local chunk
	IFS= builtin read -rs -d $'\a' chunk
	[[ $chunk == +* ]] || __tty7_text=('') __tty7_chunks=(0)
	builtin printf -v chunk %b "${chunk:1}"
	__tty7_text[0]+=$chunk
	builtin printf '\e]133;L;tty7=%s;n=%s;len=%s\a' "$__tty7_token" "$__tty7_count" "$((++__tty7_chunks[0]))" >/dev/tty
}

builtin export -fn __tty7_load __tty7_precmd __tty7_ended __tty7_moved __tty7_prompt __tty7_wrap __tty7_writable __tty7_arrange __tty7_report
__tty7_traps=("$(builtin trap -p INT RETURN)")
[[ $__tty7_traps != *__tty7_script* ]] || builtin trap - INT

# The N mark says why no prompt mark may follow.
if [[ -n ${BLE_VERSION-} ]]; then
	builtin printf '\e]133;N;tty7=%s;why=ble.sh has replaced its line editor\a' "$__tty7_token" >/dev/tty
elif ! __tty7_writable PS0 PS1 PS2; then
	builtin printf '\e]133;N;tty7=%s;why=its PS0, PS1 or PS2 is read-only\a' "$__tty7_token" >/dev/tty
else
	if ! __tty7_writable PROMPT_COMMAND; then
		builtin printf '\e]133;N;tty7=%s;why=its PROMPT_COMMAND is read-only and replaces PS1\a' "$__tty7_token" >/dev/tty
		__tty7_wrap 0 9>&2
	fi
	__tty7_arrange
	# Sourcing an rc file again can replace PROMPT_COMMAND and PS1 at once.
	[[ $__tty7_traps == *RETURN ]] || builtin trap '{ __tty7_arrange "$_"; } &>/dev/null' RETURN

	for __tty7_keymap in emacs vi-insert vi-command; do
		builtin bind -m "$__tty7_keymap" -x '"\e[24;8~": { __tty7_report "$_"; } &>/dev/null'
		builtin bind -m "$__tty7_keymap" -x '"\e[19;8~": { __tty7_load "$_"; } &>/dev/null'
		builtin bind -m "$__tty7_keymap" '"\e[23;8~": accept-line' '"\e[21;8~": bracketed-paste-begin' '"\e[20;8~": accept-line' '"\e[200~": bracketed-paste-begin'
	done 2>/dev/null
	# In this keymap a stray Escape waits for the next key, however late.
	builtin bind -m emacs '"\e\e[24;8~": "\e[24;8~"' 2>/dev/null
	# A highlighted paste is drawn twice, the second time over any output that left its line unfinished.
	builtin bind 'set enable-active-region off' 2>/dev/null
fi
builtin unset __tty7_keymap __tty7_traps

fi
