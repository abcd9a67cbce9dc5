# Offloading through a real service, which builds device code once for all edits of host code.
. "$(dirname "$0")/../driver/common.sh"

acckiln serve --cache cache.db --listen 127.0.0.1:0 >server.log 2>&1 &
background=$!
eventually grep -q 'listening on' server.log
ACCKILN_URL=$(grep -o 'http://[0-9.:]*' server.log | head -n 1)
export ACCKILN_URL

has_built() {
    succeeds curl -sS "$ACCKILN_URL/metrics"
    says "^acckiln_device_builds_total $1$"
}

cp "$tests/../programs/assumed_shape_matvec.f90" first.f90
is_silent acckiln-flang --offload-arch=emu -g -fPIC -c first.f90
has_built 1
is_silent acckiln-flang first.o
passes env ACC_DEVICE_TYPE=not_host ./a.out

# The object is the one that a local compilation gives.
is_silent env ACCKILN_URL= acckiln-flang --offload-arch=emu -g -fPIC -c first.f90 -o local.o
cmp first.o local.o || fail 'the objects differ'

mkdir elsewhere
{ echo; echo '! A new line.'; sed "s/^ *print.*PASS/print *, 'edited'; &/" first.f90; } >elsewhere/second.f90
succeeds acckiln-flang --offload-arch=emu -Minfo=accel elsewhere/second.f90
grep -q 'second.f90:[0-9:]* remark: ' out || fail "no remark: $(cat out)"
has_built 1
passes env ACC_DEVICE_TYPE=not_host ./a.out
says edited
