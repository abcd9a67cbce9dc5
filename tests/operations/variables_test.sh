# A server shares its environment with the client and with compiled programs, so it must not call
# one of their variables unknown. A new one goes into the list in service/environment.c.
. "$(dirname "$0")/common.sh"

grep -rhoE '"ACCKILN_[A-Z0-9_]+"' "$tests/../../client" "$tests/../../runtime" \
    "$tests/../../toolchain" | tr -d '"' | sed 's/$/=1/' >variables
grep -q ACCKILN_TRACE variables || fail "the sources were not searched"
fails env -i $(cat variables) ACCKILN_STRANGE=1 "$build/bin/acckiln" cache stats --cache absent.db
says 'unknown variable'
says 'unknown variable ACCKILN_STRANGE'
