# The runner names each check that is wrong, ends the program or does not compile, and no other.
. "$(dirname "$0")/../driver/common.sh"

# A compiler that ignores the directives, and damages five checks.
mkdir -p faulty/bin faulty/tests
ln -s "$build/tests/generated" faulty/tests/
cat >faulty/bin/acckiln-flang <<'END'
#!/bin/sh
damage() { sed -i "/^module module$1\$/,/^end module/s/call expect(\([a-z0-9]*\), r/$2/" checks.f90; }
damage 2 'call expect(\1, r + 1'
damage 3 'call abort(); &'
damage 5 'call expect(\1, unknown'
damage 6 'call undefined(); &'
damage 8 'stop; &'
exec flang-22 "$@"
END
chmod +x faulty/bin/acckiln-flang

fails env BUILDS=host-O0 "$tests/run" faulty 1 9
says '^FAIL host-O0 check 2: storage=.* condition=.*: r\(1\) is '
says '^FAIL host-O0 check 3: .*: status 134'
says '^FAIL host-O0 check 5: .*: checks.f90:.*unknown'
says '^FAIL host-O0 check 6: '
says '^FAIL host-O0 check 8: .*: status 0'
says '^9 checks from seed 1: 5 failures$'
