# An interrupted build leaves no temporary file, object or process.
. "$(dirname "$0")/common.sh"

mkdir tmp
mkfifo source
TMPDIR=$work/tmp acckiln-flang kinds.f90 -x f95 - <source &
background=$!
exec 3>source

# The second source never ends, so the build stops there, with the first object made.
has_object() {
    [ -n "$(find tmp -name 'kinds*.o' -size +0)" ]
}
eventually has_object
kill -TERM $background
status=0
wait $background || status=$?
background=
[ $status -eq 143 ] || fail "the status is $status"
rmdir tmp || fail "temporary files were left"

has_no_reader() {
    ! (echo >&3) 2>/dev/null
}
eventually has_no_reader
[ ! -e a.out ] || fail "a program was linked"
