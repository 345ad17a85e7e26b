# Makes zsh send tty7's prompt marks. Safe to load twice. The prompts are left to the theme.
if [[ -o interactive && -z ${__tty7_state+set} ]]; then

# The state is kept in arrays, which not even ALL_EXPORT exports.
typeset -gA __tty7_state
typeset -ga __tty7_token __tty7_host __tty7_options __tty7_eol
__tty7_state=(count 0 phase running zle-line-init 0 zle-line-finish 0)
if (( ! ${#__tty7_token[@]} )); then
	__tty7_token=("$$x$RANDOM$RANDOM") __tty7_host=("$HOST")
fi

__tty7_mark() {
	builtin print -rn -- $'\e]133;'"$1;tty7=$__tty7_token;n=$__tty7_state[count]${2-}"$'\a' >/dev/tty
}

__tty7_escape() {
	builtin setopt local_options extended_glob
	local MATCH MBEGIN MEND
	REPLY=${1//(#m)[%$'\x01'-$'\x1f\x7f']/%${(l:2::0:)$(( [##16] #MATCH ))}}
}

# PROMPT_SP is printed before any hook runs, so D rides at the front of its mark.
__tty7_arm() {
	[[ -z $__tty7_state[end] && -t 1 ]] || return 0
	__tty7_eol=(${PROMPT_EOL_MARK+"$PROMPT_EOL_MARK"})
	__tty7_state[end]=$'%{\e]133;D;%?;'"tty7=$__tty7_token;n=$__tty7_state[count]"$'\a%}'${PROMPT_EOL_MARK-%B%S%#%s%b}
	typeset -g +x PROMPT_EOL_MARK=$__tty7_state[end]
}

# Succeeds if the mark was still ours.
__tty7_disarm() {
	local end=$__tty7_state[end]
	__tty7_state[end]=
	[[ -n $end && ${PROMPT_EOL_MARK-} == "$end" ]] || return 1
	if (( $#__tty7_eol )); then PROMPT_EOL_MARK=$__tty7_eol[1]; else unset PROMPT_EOL_MARK; fi
}

# $1 is the last status; $2 is set if zsh printed PROMPT_EOL_MARK.
__tty7_begin() {
	builtin emulate -L zsh
	__tty7_attach
	[[ $__tty7_state[phase] != prompt ]] || return 0
	if ! { __tty7_disarm && [[ -n $2 ]] } && (( __tty7_state[count] )); then
		# Output that goes through a pipe, as to tee, gets time to arrive.
		[[ -t 1 || ! -p /dev/fd/1 ]] || command sleep 0.05
		__tty7_mark "D;$1"
	fi
	(( ++__tty7_state[count] ))
	__tty7_state[phase]=prompt
	builtin unset __tty7_text
	typeset -ga __tty7_text
	local REPLY
	__tty7_escape "$PWD"
	builtin print -rn -- $'\e]7;file://'"$__tty7_host$REPLY"$'\a' >/dev/tty
	__tty7_mark 'A'
	if [[ ! -o zle ]]; then
		__tty7_mark 'B' ';sh=zsh;edit=0'
		__tty7_state[phase]=editing
	fi
}

__tty7_precmd() {
	{ local code=${1-$?} printed=; set +x } 2>/dev/null
	[[ -o prompt_sp && -o prompt_cr ]] && printed=1
	__tty7_restore_options
	__tty7_begin "$code" "$printed"
}

__tty7_preexec() {
	{ set +x } 2>/dev/null
	__tty7_restore_options
	__tty7_started "${1:-${3-}}" "${3-}"
}

__tty7_started() {
	builtin emulate -L zsh
	local REPLY
	__tty7_state[phase]=running
	__tty7_arm
	# An rc file that is read again may replace every hook at once.
	[[ " $2" != *[[:space:]](source|.)' '* ]] || builtin sched +0 '__tty7_resume && :'
	__tty7_escape "${1[1,4096]}"
	__tty7_mark 'C' ";cmd=$REPLY"
}

# Scheduled, which runs it after all of the user's files and precmd hooks.
__tty7_resume() {
	{ local code=$?; set +x } 2>/dev/null
	if ! builtin zle; then
		__tty7_bind
		[[ ${__tty7_state[phase]} == editing ]] || __tty7_precmd "$code"
	fi
	return code
}

__tty7_zle-line-init() {
	case $CONTEXT in
	start)
		__tty7_begin "$1" ''
		__tty7_state[phase]=editing __tty7_state[line]=
		# zsh turns bracketed paste on only after this hook.
		builtin print -rn -- "${zle_bracketed_paste[1]-}" >/dev/tty
		# A plugin may have made a new keymap, or emptied this one.
		__tty7_bind_in main
		__tty7_mark 'B' ";sh=zsh;v=3;len=$#BUFFER"
		;;
	cont) __tty7_mark 'K' ;;
	esac
}

__tty7_zle-line-finish() {
	[[ $CONTEXT == (start|cont) ]] || return 0
	# The user's hooks have run, and may have edited the line.
	[[ -z $__tty7_state[line] ]] || BUFFER=$__tty7_state[line]
	__tty7_state[line]=
	__tty7_arm
	builtin zle -R
	__tty7_mark 'E'
}

# Runs the widget that this one replaced, then ours. Another tool may have wrapped ours in
# turn, so each nested call goes one replacement further back.
__tty7_hook() {
	local code=$2 hook=$1 depth=$(( ${__tty7_depth-0} + 1 ))
	local __tty7_depth=$depth
	local earlier=__tty7-$hook-$(( ${__tty7_state[$hook]} + 1 - depth ))
	if (( ${+widgets[$earlier]} )); then
		builtin zle "$earlier" || :
	fi
	builtin emulate -L zsh
	(( depth > 1 )) || __tty7_$hook "$code"
}
__tty7_on_zle-line-init() { { local code=$?; set +x } 2>/dev/null; __tty7_hook zle-line-init "$code" }
__tty7_on_zle-line-finish() { { local code=$?; set +x } 2>/dev/null; __tty7_hook zle-line-finish "$code" }

__tty7_attach() {
	typeset -ga precmd_functions preexec_functions
	[[ $precmd_functions[1] == __tty7_precmd ]] || precmd_functions=(__tty7_precmd ${precmd_functions:#__tty7_precmd})
	[[ $preexec_functions[-1] == __tty7_preexec ]] || preexec_functions=(${preexec_functions:#__tty7_preexec} __tty7_preexec)
	local hook
	for hook in zle-line-init zle-line-finish; do
		[[ $widgets[$hook] != user:__tty7_on_$hook ]] || continue
		(( ++__tty7_state[$hook] ))
		(( ! $+widgets[$hook] )) || builtin zle -A $hook __tty7-$hook-$__tty7_state[$hook]
		builtin zle -N $hook __tty7_on_$hook
	done
}

__tty7_report() {
	{ set +x } 2>/dev/null
	builtin emulate -L zsh
	__tty7_mark 'L' ";len=$#BUFFER"
}

# The widgets with a dot are zsh's own, which no plugin can replace.
__tty7_insert() {
	{ set +x } 2>/dev/null
	builtin emulate -L zsh
	local text
	builtin zle .bracketed-paste text
	LBUFFER+=$text POSTDISPLAY=
	__tty7_state[line]=$BUFFER
}

# Takes one chunk of a long script.
__tty7_load() {
	{ set +x } 2>/dev/null
	builtin emulate -L zsh
	local chunk part
	# The editor reads a byte at a time.
	if builtin zmodload -F zsh/system b:sysread 2>/dev/null; then
		while [[ $part != *$'\a' ]] && builtin sysread part; do chunk+=$part; done </dev/tty
		chunk=${chunk[1,-2]}
	else
		while builtin read -k part && [[ $part != $'\a' ]]; do chunk+=$part; done
	fi
	[[ $chunk == +* ]] || __tty7_text=() __tty7_state[chunks]=0
	__tty7_text=("$__tty7_text${(g::)chunk[2,-1]}")
	__tty7_mark 'L' ";len=$(( ++__tty7_state[chunks] ))"
}

__tty7_cancel() {
	{ set +x } 2>/dev/null
	[[ $CONTEXT != cont ]] || builtin zle .send-break
}

__tty7_accept() {
	{ set +x } 2>/dev/null
	builtin zle .accept-line
}

# A script's line may hold a comment, and nobody is there to confirm a correction.
__tty7_submit() {
	{ set +x } 2>/dev/null
	local option
	for option in interactive_comments no_correct no_correct_all no_hist_verify; do
		[[ -o $option ]] || __tty7_options+=("$option")
	done
	(( ! ${#__tty7_options[@]} )) || builtin setopt "${__tty7_options[@]}"
	builtin zle .accept-line
}

__tty7_restore_options() {
	(( ! ${#__tty7_options[@]} )) || builtin unsetopt "${__tty7_options[@]}"
	__tty7_options=()
}

__tty7_bind_in() {
	builtin bindkey -M $1 '\e[24;8~' __tty7_report '\e[23;8~' __tty7_submit '\e[21;8~' __tty7_insert '\e[20;8~' __tty7_accept '\e[19;8~' __tty7_load '\e[18;8~' __tty7_cancel
}

__tty7_bind() {
	builtin emulate -L zsh
	local name
	for name in __tty7_report __tty7_submit __tty7_insert __tty7_accept __tty7_load __tty7_cancel; do
		builtin zle -N $name
	done
	for name in main emacs viins vicmd; do
		__tty7_bind_in $name
		builtin bindkey -M $name '\e[200~' bracketed-paste
	done
	# In this keymap a stray Escape waits for the next key, however late.
	builtin bindkey -M emacs '\e\e[24;8~' __tty7_report
}

builtin sched +0 '__tty7_resume && :'

fi
