# shellcheck shell=bash
# Bash completion for levin. Commands and flags come from the program's own help.

_levin() {
  local levin=$1 word=$2 previous=$3 choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$levin" --help | sed -En 's/^  ([a-z]+) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$levin" "${COMP_WORDS[1]}" --help | sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p')
  else
    case $previous in
      --to) choices="python prolog dot yaml stitch" ;;
      --primitives) choices="core magiclisper dreamcoder none" ;;
      --without) choices="reuse mining weights rules" ;;
      --origin) choices="mined solution defined" ;;
      --fmt) choices="programs-list dreamcoder" ;;
      call) choices="status problems problem library eval submit subscribe pause resume shutdown" ;;
      *) return ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _levin levin
