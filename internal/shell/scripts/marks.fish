# Makes fish send tty7's prompt marks. Safe to load twice.
if status is-interactive; and not set -q __tty7_count
    set -g __tty7_count 0
    set -g __tty7_wraps 0
    if not set -q __tty7_token
        set -g __tty7_token {$fish_pid}x(random)(random)
        set -g __tty7_host $hostname
    end

    function __tty7_mark
        printf '\e]133;%s;tty7=%s;n=%s%s\a' $argv[1] $__tty7_token $__tty7_count "$argv[2]"
    end

    function __tty7_begin --on-event fish_prompt
        set -g __tty7_count (math $__tty7_count + 1)
        printf '\e]7;file://%s%s\a' "$__tty7_host" (string escape --style=url -- $PWD)
        __tty7_mark A
        # Each wrapper has a copy of its own, since a virtualenv wraps ours in turn.
        if not functions fish_prompt | string match -q '*__tty7_mark B*'
            set -g __tty7_wraps (math $__tty7_wraps + 1)
            set -l inner __tty7_prompt_$__tty7_wraps
            functions --copy fish_prompt $inner 2>/dev/null; or set inner true
            echo "function fish_prompt; string join -- \n ($inner) | string collect | read -lz text; printf %s \$text; __tty7_mark B ';sh=fish'; end" |
                string replace -r 'string join.*\$text' "printf %s ($inner | string collect)" | source
        end
    end

    function __tty7_started --on-event fish_preexec
        __tty7_mark E
        __tty7_mark C ";cmd="(string sub --length 4096 -- $argv[1] | string collect | string escape --style=url | string join %0A)
    end

    function __tty7_ended --on-event fish_postexec
        __tty7_mark "D;$status"
    end

    # After these fish stays in its editor and announces no prompt.
    function __tty7_abandoned --on-event fish_cancel --on-event fish_posterror
        __tty7_begin
        commandline -f repaint
    end

    function __tty7_report
        __tty7_mark L ";len="(string length -- "$(commandline)")
    end

    function __tty7_submit
        commandline --is-valid
        switch $status
            case 2
                __tty7_mark K
            case '*'
                commandline -f execute
        end
    end

    for mode in default insert visual replace replace_one
        bind -M $mode \e\[24\;8~ __tty7_report
        bind -M $mode \e\[23\;8~ __tty7_submit
    end
end
