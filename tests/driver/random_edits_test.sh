# Makes random edits to a project of modules, includes and flags. After each, a build through the
# service, among the leftovers of those before, must equal a clean local one.
# usage: random_edits_test.sh BUILD [SEED [ROUNDS]]
. "$(dirname "$0")/common.sh"
. "$tests/serve.sh"
serve
seed=${2:-1} state=${2:-1}

# Sets $choice to one of the arguments.
choose() {
    state=$(((state * 1103515245 + 12345) % 2147483648))
    shift $((state / 65536 % $#))
    choice=$1
}

mkdir -p tree/src tree/near tree/far && cd tree
echo 'integer, parameter :: a = 1' >far/a.inc
echo '#define B 1' >far/b.h
echo '#define B 2' >far/c.h
printf 'module low\ninclude "a.inc"\ninteger, parameter :: k = 1\nend\n' >src/low.f90
printf 'module mid\nuse low\ninterface\nmodule subroutine s(x)\nreal x(k)\nend\nend interface\nend\n' >src/mid.f90
printf 'submodule(mid) body\ncontains\nmodule procedure s\n!$acc kernels\nx = a * 1\n!$acc end kernels\nend\nend\n' >src/body.f90
printf '#include HEADER\nuse &\nmid\nprint *, a, k, B, 1\nend\n' >src/main.F90
level=-O0 debug= header=b.h folders='-Inear -Ifar' device=

edit() {
    choose 1 2 3 && value=$choice
    choose include header shadow shadow unshadow module body main level debug macro order device
    case $choice in
    include) echo "integer, parameter :: a = $value" >far/a.inc ;;
    header) echo "#define B $value" >far/$header ;;
    shadow)
        choose src near .
        echo "integer, parameter :: a = 1$value" >$choice/a.inc
        choose src near .
        echo "#define B 1$value" >$choice/$header
        ;;
    unshadow) rm -f src/*.inc near/* ./*.inc ./*.h src/*.h ;;
    module) sed -i "s/k = .*/k = $value/" src/low.f90 ;;
    body) sed -i "s/a \* .*/a * $value/" src/body.f90 ;;
    main) sed -i "s/B, .*/B, $value/" src/main.F90 ;;
    level) level=-O$((value - 1)) ;;
    debug) [ "$debug" ] && debug= || debug=-g ;;
    macro) [ $header = b.h ] && header=c.h || header=b.h ;;
    order) folders=$(echo "$folders" | awk '{ print $2, $1 }') ;;
    device) [ "$device" ] && device= || device=--offload-arch=emu ;;
    esac
}

build() {
    mkdir -p made
    for source in low.f90 mid.f90 body.f90 main.F90; do
        acckiln-flang $level $debug $device $folders -DHEADER="\"$header\"" -Jmade -c src/$source \
            -o made/${source%.*}.o
    done
}

for round in $(seq "${3:-6}"); do
    edit && edit
    build
    mv made ../cached
    (ACCKILN_URL= && build)
    for file in $(ls made ../cached | grep '\.[om]' | sort -u); do
        cmp made/$file ../cached/$file || fail "round $round of seed $seed"
    done
    rm -r made && mv ../cached made
done
succeeds acckiln-flang --show-stats
says '^Local compiles +0$'
says '^Hits +[1-9]'
