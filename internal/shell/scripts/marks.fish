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
        # Handlers run in the order of their definition, and this one must be the last.
        function __tty7_started --on-event fish_preexec
            set -g __tty7_generation $status_generation
            __tty7_mark E
            __tty7_mark C ";cmd="(string escape --style=url -- (string sub --length 4096 -- $argv[1] | string collect))
        end
        # Each wrapper has a copy of its own, since a virtualenv wraps ours in turn.
        if not functions fish_prompt | string match -q '*__tty7_mark B*'
            set -g __tty7_wraps (math $__tty7_wraps + 1)
            set -l inner __tty7_prompt_$__tty7_wraps
            functions --copy fish_prompt $inner 2>/dev/null; or set inner true
            echo "function fish_prompt; printf %s ($inner | string collect); __tty7_mark B ';sh=fish;v=3'; end" | source
        end
    end

    function __tty7_ended --on-event fish_postexec
        # A background job or an assignment leaves the status of an earlier line.
        set -l code $status
        test $status_generation != "$__tty7_generation"; or set code 0
        __tty7_mark "D;$code"
        set -g __tty7_text
    end
    # And this one must be the first, so the user's are defined again behind it.
    set -l handler
    for handler in (functions --handlers-type generic | string replace --regex --filter '^fish_postexec (?!__tty7)' '')
        functions $handler | source
    end

    # fish stays in its editor after a cancelled or rejected line, and announces no prompt.
    function __tty7_abandoned --on-event fish_cancel
        __tty7_begin
        commandline -f repaint
    end

    # A person's line is left for them to mend; a script's is dropped.
    function __tty7_rejected --on-event fish_posterror
        __tty7_mark 'D;123'
        if test "$__tty7_submitted" = $__tty7_count
            commandline -f kill-whole-line
        end
        __tty7_abandoned
    end

    function __tty7_report
        __tty7_mark L ";len="(math (string length -- (commandline | string collect --no-trim-newlines)) - 1)
    end

    # Takes one chunk of a long script. fish's own read is a line editor.
    function __tty7_load
        set -l chunk (command head -n 1 </dev/tty)
        string match -q '+*' -- "$chunk"; or set -g __tty7_text
        set -ga __tty7_text (printf %b (string sub --start 2 -- "$chunk") | string collect --no-trim-newlines)
        __tty7_mark L ";len="(count $__tty7_text)
    end

    function __tty7_incomplete
        commandline --is-valid
        # A backslash at the end is valid, yet Enter would only add a line.
        test $status = 2; or string match -qr '(?<!\x5c)(\x5c\x5c)*\x5c$' -- (commandline)[-1]
    end

    # The blank keeps the last word from being expanded as an abbreviation.
    function __tty7_accept
        __tty7_incomplete; or commandline --insert ' '
        commandline -f execute
    end

    function __tty7_submit
        if __tty7_incomplete
            __tty7_mark K
        else
            set -g __tty7_submitted $__tty7_count
            commandline --insert ' '
            commandline -f execute
        end
    end

    set -l mode
    for mode in default insert visual replace replace_one
        bind -M $mode \e\[24\;8~ __tty7_report
        bind -M $mode \e\[23\;8~ __tty7_submit
        bind -M $mode \e\[20\;8~ __tty7_accept
        bind -M $mode \e\[19\;8~ __tty7_load
    end
end
