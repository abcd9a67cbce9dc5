# The installed tree works from anywhere, and through a link.
. "$(dirname "$0")/common.sh"

succeeds cmake --install "$build" --prefix "$work/first"
succeeds cat first/lib/systemd/system/acckiln.service first/lib/systemd/system/acckiln-gpu-node.service
says "^ExecStart=\"$work/first/bin/acckiln\" serve$"
says "^ExecStart=\"$work/first/bin/acckiln\" gpu-node$"
mv first 'moved: prefix'
ln -s 'moved: prefix/bin/acckiln-flang' fc
is_silent ./fc -Iinclude kinds.f90 kernels.f90 legacy.f main.F90
passes ./a.out
is_silent ./fc --offload-arch=emu "$tests/../../examples/saxpy.f90"
succeeds env ACC_DEVICE_TYPE=not_host ./a.out
says PASS
succeeds ./fc -### main.F90
says '^ "[^"]*/moved: prefix/lib/acckiln/flang" "-fc1"'

rm 'moved: prefix/lib/acckiln/flang'
fails ./fc -c kernels.f90
says 'installation is incomplete'
