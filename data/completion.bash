# shellcheck shell=bash
# Completion for loomview and loomview-cli. Commands, options and choices come from --help.

# Sets COMPREPLY from the help on standard input. $1 is the word being typed, $2 the one before.
_loomview_options() {
  local word=$1 before=$2 help choices
  help=$(cat)
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $before =~ ^--[a-z-]+$ && $help =~ \ $before=([^ ]+) ]]; then
    choices=${BASH_REMATCH[1]}
    [[ $choices == *FILE* || $choices == TRACE ]] || compopt +o default 2>/dev/null
    choices=${choices%|FILE}
    [[ $choices == [a-z]* ]] && mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
  elif [[ $word == -* ]]; then
    choices=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  fi
}

# Bash would pass the "=" of "--format=" as the word before, so the words are read here.
_loomview() {
  local program=${1/#\~/$HOME} command=()
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  COMPREPLY=()
  if [[ $program == *-cli ]] && ((COMP_CWORD > 1)); then
    command=("${COMP_WORDS[1]}")
  elif [[ $program == *-cli && $word != -* ]]; then
    local commands
    commands=$(LC_ALL=C "$program" --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) .*/\1/p')
    compopt +o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
    return
  fi
  _loomview_options "$word" "$before" < <(LC_ALL=C "$program" "${command[@]}" --help 2>/dev/null)
}

complete -o default -F _loomview loomview loomview-cli
