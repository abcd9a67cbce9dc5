// Nesting works up to the limit, and past it gets a quick error rather than a crash.
// RUN: repeat() { awk -v n=$1 -v text="$2" 'BEGIN { while (n--) print text }'; }
// RUN: loops() { echo 'func.func @f(%n: i32) {'; repeat $1 'acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {' | awk '{ sub(/%i/, "%i" NR) } 1'; repeat $1 'acc.yield } attributes {seq = [#acc.device_type<none>]}'; echo 'return }'; }
// RUN: loops 990 > %t && [ $(acckiln-opt --pipeline=host-fallback %t | grep -c scf.for) = 990 ]
// RUN: repeat 200000 '"demo.nest"() ({' > %t && not acckiln-opt %t 2>&1 | grep 'regions may nest at most 1000 deep'
// RUN: { echo '!deep ='; repeat 200000 'tuple<'; } > %t && not acckiln-opt %t 2>&1 | grep 'may nest at most 1000 deep'
// RUN: { echo '#deep ='; repeat 200000 '['; } > %t && not acckiln-opt %t 2>&1 | grep 'may nest at most 1000 deep'
// RUN: { echo '!t0 = i1'; seq 2000 | awk '{ print "!t" $1 " = tuple<!t" $1 - 1 ">" }'; } > %t && not acckiln-opt %t 2>&1 | grep 'may nest at most 1000 deep'

// Aliases can describe more text than any memory holds.
// RUN: { echo '!t0 = i1'; seq 60 | awk '{ print "!t" $1 " = tuple<!t" $1 - 1 ", !t" $1 - 1 ">" }'; echo 'func.func private @f(!t60)'; } > %t
// RUN: not acckiln-opt --memory-limit=32 %t 2>&1 | grep 'out of memory; the limit is 32 MiB'
