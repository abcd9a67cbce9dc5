# The service does whole compilations: no hit is stale, and each gives what a local one would.
. "$(dirname "$0")/common.sh"
. "$tests/serve.sh"
serve
export ACCKILN_DEBUG=1

# usage: is HOW ARGUMENT... Compiles into it.o, and compares that with a local compilation.
is() {
    how=$1 && shift
    ACCKILN_URL= acckiln-flang -c "$@" -o local.o
    succeeds acckiln-flang -c "$@" -o it.o
    says "debug: [^:]*: $how"
    cmp local.o it.o || fail "the objects differ: $*"
}

mkdir first second mods
echo 'module low; integer, parameter :: n = 1; end' >low.f90
echo 'module mid; use low; end' >mid.f90
echo 'integer, parameter :: k = 1' >second/k.inc
cat >top.F90 <<'END'
subroutine top(a)
  use mid
  include 'k.inc'
  real a(9)
  !$acc kernels
  a = n + k
  !$acc end kernels
  print *, __FILE__
end
END
top='-Ifirst -Isecond -Jmods top.F90'
succeeds acckiln-flang -Jmods -c low.f90 mid.f90
is 'miss: this user has not' $top
is 'miss: the argument .-g. is new$' -g $top
printf 'module many\nreal a, b, c, d, e, f, g, h\nend\nuse many, only: h, g, f, e, d, c, b, a\nend\n' >imports.f90
is miss -g imports.f90

# A hit loads no part of flang, and keeps the time of a module file that has not changed.
touch -t 200001010000 mods/low.mod past
succeeds env XDG_CACHE_HOME="$work/new" LD_DEBUG=files LD_DEBUG_OUTPUT=trace acckiln-flang -Jmods -c low.f90
says 'hit$'
grep -q libcurl trace.* && ! grep -q libLLVM trace.* || fail 'a hit has started flang'
[ -z "$(find mods/low.mod -newer past)" ] || fail 'a module file was rewritten'
rm mods/low.mod
is hit -Jmods low.f90

echo 'integer, parameter :: k = 2' >second/k.inc
is 'miss: second/k.inc has changed' $top
echo 'integer, parameter :: k = 3' >first/k.inc
is 'miss: first/k.inc is new$' $top
sed -i 's/n = 1/n = 2/' low.f90
succeeds acckiln-flang -Jmods -c low.f90 mid.f90
is 'miss: .*mods/low.mod has changed' $top
is miss -O2 -march=native $top
is hit -O2 -march=native $top

# Each file was uploaded once: a job that finds them all takes one POST.
posts() { grep -c '"POST"' server.log; }
before=$(posts)
is miss -O1 $top
eventually test "$(posts)" -eq $((before + 1))

# Names that only flang can tell, also where their absence would be no error.
printf '#define STRING(x) #x\n#define NAME(x) STRING(x.inc)\n#include NAME(k)\nprint *, k\nend\n' >macro.F90
is miss -Isecond macro.F90
echo 'integer, parameter :: k = 4' >second/k.inc
is miss -Isecond macro.F90
is hit -Isecond macro.F90
printf 'use &\niso_c_binding\nprint *, c_int\nend\n' >hidden.f90
is miss hidden.f90
echo 'module iso_c_binding; integer, parameter :: c_int = 77; end' >own.f90
succeeds acckiln-flang -c own.f90
is miss hidden.f90

echo 'print *, __DATE__; end' >date.F90
is 'local: uses the date' date.F90
for name in DATE TIME TIMESTAMP; do
    printf '#define JOIN(a, b) a ## b\nprint *, len(JOIN(__, %s__))\nend\n' $name >pasted.F90
    is 'local: uses the date' pasted.F90
    printf '#define TEXT(x) #x\n#define VALUE(x) TEXT(x)\nprint *, len(VALUE(WHEN))\nend\n' >given.F90
    is 'local: uses the date' -DWHEN=__${name}__ given.F90
    succeeds acckiln-flang -E -DWHEN=__${name}__ given.F90
    says 'debug: given.F90: local: uses the date'
done
echo 'print *, "no time"; end' >timeless.F90
is miss -DWHEN=__DATE__ timeless.F90

# COMPILER_OPTIONS is the same on the service, however it is spelt and used.
printf 'use iso_fortran_env\nprint *, index(compiler_&\n&options(), "-O1"), compiler_options()\nend\n' >told.f90
for how in miss hit; do is $how -O1 -Ifirst --offload-arch=emu told.f90; done
acckiln-flang it.o && succeeds ./a.out
says '^ *15 +acckiln-flang -O1 -Ifirst --offload-arch=emu$'
is 'miss: the argument .-O2. is new; the argument .-O1. is gone$' -O2 -Ifirst --offload-arch=emu told.f90

# The limits hold at their stated values, and are named.
echo end >end.F90
is miss $(seq -f -DMACRO%g 2040) end.F90
is 'local: .*limit of 4095 bytes' "-DA=$(printf %04092d 0)" end.F90
succeeds acckiln-flang -c -MD -MF null.d -o /dev/null end.F90
says 'local: unsupported command line: a dependency file for /dev/null'
for n in $(seq 400); do : >second/$n.inc && echo "include '$n.inc'"; done | cat - end.F90 >many.f90
is 'local: .*cannot try over 131072 paths' $(seq -f -Inone%g 330) -Isecond many.f90

# No folder that a client may have is the service's own.
fails acckiln-flang -c low.f90 -MD -MF /acckiln/missing/low.d
says 'debug: low.f90: local: .*cannot write /acckiln/missing/low.d'

# Builds are often kept in memory, below /dev.
if memory=$(mktemp -d -p /dev/shm); then
    succeeds acckiln-flang -c low.f90 -J"$memory" -MD -o "$memory/low.o"
    ls "$memory" >>out && rm -r "$memory"
    says 'debug: low.f90: miss'
    [ "$(grep -c '^low\.' out)" -eq 3 ] || fail 'an output is missing'
fi
is 'local: unsupported.*-mllvm' -mllvm -inline-threshold=9 low.f90

# Submodules, rules, warnings and preprocessed text come back as well.
printf 'module p\ninterface\nmodule subroutine s\nend\nend interface\nend\n' >p.f90
printf 'submodule(p) q\nuse openacc\nend\n' >q.f90
printf 'submodule(p:q) r\ncontains\nmodule subroutine s\nprint *, 1/0\nend\nend\n' >r.f90
for url in '' "$ACCKILN_URL" "$ACCKILN_URL"; do
    rm -f p*.mod q.d r.d
    ACCKILN_DEBUG= ACCKILN_URL=$url acckiln-flang -g -MD -c p.f90 q.f90 r.f90 2>all
    ACCKILN_DEBUG= ACCKILN_URL=$url acckiln-flang -E $top >>all
    cat p*.mod q.d r.d r.o >>all
    [ -n "$url" ] || cp all local
    cmp local all
done
grep -q 'warning: .*division by zero' all

rm mods/mid.mod
succeeds acckiln-flang -E $top
says 'debug: top.F90: hit$'

# A command that links, with a source that the service cannot have.
is_silent acckiln-flang --zero-stats
sed 's/^program.*/&\n! __TIME__/' main.F90 >timed.F90
for _ in miss hit; do
    succeeds acckiln-flang -Iinclude kinds.f90 kernels.f90 legacy.f timed.F90 -lm -pthread -o program
    ! grep warning out || fail 'a source has got an option of the link'
done
passes ./program
echo wrong >wrong.f90
fails acckiln-flang -c wrong.f90
says 'wrong.f90:1:.* error: expected .\(.$'
succeeds acckiln-flang --show-stats
for line in 'Hits +3' 'Misses +3' 'Local compiles +3' '  uses the date or the time +2' \
    '  does not compile on the service +1' 'Time saved +[0-9.]+ s'; do
    says "^$line\$"
done
