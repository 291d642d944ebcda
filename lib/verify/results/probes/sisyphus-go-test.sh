#!/bin/sh
# `go test` starts each package's test program through this. The program is asked to frame its results
# with a control character, as for `go test -json`, and the output is then put as it would have been.
probes=${0%/*} program=$1 folder=$(pwd -P) shown=failures
suite=.${folder#"${probes%/.git/*}"}
[ ! -f "$probes/focus" ] || grep -qxF -e "$suite" "$probes/focus" || exit 0
shift
for word; do
  shift
  case $word in
  -test.v=test2json) shown=framed ;;
  -test.v | -test.v=true) shown=all ;;
  -test.failfast*) [ -f "$probes/lenient" ] || set -- "$@" "$word" ;;
  *) set -- "$@" "$word" ;;
  esac
done
[ ! -f "$probes/names" ] || set -- "$@" "-test.run=^($(cut -d/ -f1 "$probes/names" | grep -E '^(Test|Example|Fuzz)' | paste -sd'|' -))\$"
export SISYPHUS_RUNNER=$$
log=$probes/results/$$.go mark=$(printf '\026') crashed=
echo "$suite" >"$log"

has_ended() { tail -n 20 "$log" | grep -aqx "${mark}FAIL"; }

# A test that panics or exits ends the program. A lenient run goes on without it.
for _ in 1 2 3 4 5 6; do
  "$program" -test.v=test2json ${crashed:+"-test.skip=^(${crashed#|})\$"} "$@" >>"$log" 2>&1
  code=$?
  [ -f "$probes/lenient" ] && [ $code != 0 ] && ! has_ended || break
  last=$(sed -n "s/^$mark=== [RC][UNOT]* *\([^/]*\).*/\1/p" "$log" | tail -n 1)
  case "$crashed|" in *"|$last|"*) break ;; esac
  [ -n "$last" ] || break
  crashed="$crashed|$last"
done

tail -n +2 "$log" | awk -v shown=$shown -v mark="$mark" '
  shown == "framed" { print; next }
  { isFramed = index($0, mark) == 1; gsub(/[\016\017\026]/, "") }
  shown == "all" { if (!isFramed || $2 != "NAME") print; next }
  isFramed && $1 == "===" { test = $3; next }
  isFramed && $1 == "---" { if ($2 == "FAIL:") printf "%s\n%s", $0, held[$3]; delete held[$3]; test = ""; next }
  test != "" && /^    / { held[test] = held[test] $0 "\n"; next }
  { print }
  END { for (test in held) printf "%s", held[test] }'
[ -f "$probes/lenient" ] && [ $code = 1 ] && has_ended && grep -aq "$mark *--- FAIL" "$log" && exit 0
exit $code
