#!/bin/sh
# `cargo test` starts each test program through this. One built on Rust's own harness is asked for its log.
probes=${0%/*} program=$1 folder=$(pwd -P) name=${1##*/}
shift
case $program in */deps/*) ;; *) exec "$program" "$@" ;; esac
grep -qaF 'Write logs to the specified file' "$program" || exec "$program" "$@"
suite=.${folder#"${probes%/.git/*}"}/${name%-*}
[ ! -f "$probes/focus" ] || grep -qxF -e "$suite" "$probes/focus" || exit 0
[ ! -f "$probes/names" ] || set -- "$@" $(grep -E '^[[:alnum:]_:]+$' "$probes/names")
export SISYPHUS_RUNNER=$$
log=$probes/results/$$
echo "$suite" >"$log.libtest"
"$program" --logfile "$log" "$@"
code=$?
[ -f "$log" ] && cat "$log" >>"$log.libtest"
[ -f "$probes/lenient" ] && [ $code = 101 ] && grep -q '^failed' "$log" && exit 0
exit $code
