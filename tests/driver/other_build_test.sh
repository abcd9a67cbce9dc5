# acckiln-flang takes from a service only what it would have made itself.
. "$(dirname "$0")/../operations/common.sh"
export ACCKILN_TOKEN=secret XDG_CACHE_HOME="$PWD/caches"

requests() { grep -c "\"method\":\"$2\"" "$1.log" || true; }
has_requests() { [ "$(requests "$1" "$2")" -eq "$3" ]; }

# usage: rewrite FILE OLD NEW COPY
rewrite() {
    sed "s/$2/$3/g" "$1" >"$4"
    chmod +x "$4"
    ! cmp -s "$1" "$4" || fail "$1 does not hold $2"
}

is_silent acckiln-flang -c kinds.f90 kernels.f90
mv kernels.o local.o
serve ours
ours=$url
identity=$(curl -sS -H 'Authorization: Bearer secret' "$ours/v1/info" | jq -r .build)

mkdir -p other/bin other/lib
cp "$build/bin/acckiln-flang" "$build/bin/acckiln-opt" other/bin
cp -RP "$build/lib/acckiln" other/lib
for program in bin/acckiln bin/acckiln-worker lib/acckiln/acckiln-remote; do
    rewrite "$build/$program" "$identity" "$(printf '%064d' 7)" other/$program
done

# A miss is not uploaded, and a hit is not taken. Neither costs a second request.
export ACCKILN_URL=$ours
succeeds other/bin/acckiln-flang -c kernels.f90
says "warning: .*another build of acckiln: $(echo "$identity" | cut -c1-12), not 0{12}.*locally"
cmp local.o kernels.o
is_silent acckiln-flang -c kernels.f90
succeeds other/bin/acckiln-flang -c kernels.f90
says 'another build.*compiling locally'
cmp local.o kernels.o
is_silent acckiln-flang -c kernels.f90
eventually has_requests ours GET 5
has_requests ours POST 2 || fail "a job went to another build" # ours, and then with its files

# A server's parts are of its own build: the worker, and the nodes.
mkdir mixed
cp "$build/bin/acckiln" other/bin/acckiln-worker mixed
fails mixed/acckiln serve --listen 127.0.0.1:0 --cache mixed.db
says 'of its own build'

other/bin/acckiln gpu-node --listen 127.0.0.1:0 >node.log 2>&1 &
background="$! $background"
eventually grep -qs 'listening on' node.log
ACCKILN_GPU_NODE_TOKEN=secret serve farm --gpu-node "$(sed -n 's/^acckiln listening on //p' node.log)"
succeeds env ACCKILN_URL="$url" acckiln-flang --offload-arch=emu -c kernels.f90
says '503.*another build of acckiln.*compiling locally'

# Images must come from the releases of the tools that this machine has, if it has them.
ptxas=$(cuda-tool ptxas)
ACCKILN_LIBDEVICE=$(cuda-tool libdevice)
export ACCKILN_LIBDEVICE
release=$("$ptxas" --version | sed -n 's/.*, V//p')

cp "$ptxas" other/ptxas
for _ in miss hit; do
    is_silent env ACCKILN_PTXAS="$PWD/other/ptxas" acckiln-flang --offload-arch=sm_90 -c kernels.f90
done
succeeds readlink caches/acckiln/ptxas-release
says "=$release\$"
rewrite "$ptxas" ", V$release" ", V9${release#?}" other/ptxas
succeeds env ACCKILN_PTXAS="$PWD/other/ptxas" acckiln-flang --offload-arch=sm_90 -c kernels.f90
says "ptxas $release, not 9${release#?}.*compiling locally"
is_silent env ACCKILN_PTXAS="$PWD/other/ptxas" acckiln-flang --offload-arch=emu -c kernels.f90
is_silent env ACCKILN_PTXAS=none acckiln-flang --offload-arch=sm_90 -c kernels.f90
