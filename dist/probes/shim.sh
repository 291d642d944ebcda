#!/bin/sh
# Stands on the PATH under a program's name, and starts that program with its probe.
shims=${0%/*} program=${0##*/}
probes=${shims%/*}
# Off the PATH, or a version manager's own shim would lead back here.
rest=:$PATH:
while [ "${rest#*":$shims:"}" != "$rest" ]; do rest=${rest%%":$shims:"*}:${rest#*":$shims:"}; done
rest=${rest#:}
PATH=${rest%:}
if [ -n "$SISYPHUS_RUNNER" ] || [ ! -w "$probes/results" ]; then exec "$program" "$@"; fi

# `wrap OPTION ARGUMENT…` puts the option after the subcommand `test`, if that is the one.
wrap() {
  option=$1
  shift
  for word; do
    shift
    set -- "$@" "$word"
    case $word in
    # The empty file says that a runner was started, even if it finds no test.
    test | t) [ -n "$option" ] && set -- "$@" "$option" && option= && : >"$probes/results/$$.records" ;;
    run | build | vet | tool | nextest | miri | --) option= ;;
    esac
  done
  PATH=$PATH:$probes exec "$program" "$@"
}

case $program in
node)
  # A script may have set NODE_OPTIONS for itself.
  case $NODE_OPTIONS in *"$probes"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS --require \"$probes/node.cjs\"" ;; esac
  ;;
go)
  case "$* $GOFLAGS $(go env GOVERSION)" in *-exec* | *" go1.1"[0-9].*) ;; *) wrap -exec=sisyphus-go-test "$@" ;; esac
  ;;
cargo)
  grep -qs runner .cargo/config .cargo/config.toml ||
    wrap '--config=target."cfg(all())".runner="sisyphus-libtest"' "$@"
  ;;
*) export PYTHONPATH="${probes%/*}/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
exec "$program" "$@"
