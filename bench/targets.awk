# The speed targets, and a reader for rows of results. A sign of 1 means that more is better, and a
# bound of 0 that there is no target.
function target(name, text, direction, for_worst, for_mean) {
    names[++measures] = name
    title[name] = text; sign[name] = direction; bound[name] = for_worst; mean_bound[name] = for_mean
}

BEGIN {
    FS = "   *"
    target("opt time", "acckiln-opt: times as fast as fir-opt", 1, 12, 25)
    target("opt memory", "acckiln-opt: times less memory than fir-opt", 1, 2)
    target("own passes", "Passes that fir-opt lacks: times as fast as its no pass", 1, 0)
    target("misses", "Cache misses: times fir-opt's rate on every core", 1, 15)
    target("hits", "Hits with an upload: times that rate", 1, 150)
    target("hits by digest", "Hits by digest: times nginx's rate", 1, 0.5)
    target("hit latency", "A hit among 100,000: times as long as among 100", -1, 1.5)
    target("fairness", "A small compile in a flood: times its allowance", -1, 1)
    target("build", "acckiln-flang -O2: times as long as flang", -1, 1.2)
    target("GPU build", "The same for sm_90", -1, 1.7)
    target("program", "The program it builds: times as long", -1, 1.05)
    target("cores, serial", "Two cores: times as fast as host fallback and gfortran", 1, 1.8)
    target("cores, OpenMP", "Multicore: times as long as OpenMP", -1, 1 / 0.95)
    target("one core", "Multicore on one core: times host fallback's time", -1, 1.05)
    target("GPU rebuild", "GPU rebuild: times as long as host fallback", -1, 1.3)
    target("warm steps", "A new checkout's compile steps: times as fast as flang", 1, 10)
    target("warm build", "Its whole build: times as fast", 1, 5)
    target("warm GPU build", "For sm_90: times as fast as its cold build", 1, 20)
    target("cold time", "A cold build: times the local processor time", -1, 1.15)
    target("cold client", "The client's share of that", -1, 0.1)
    target("cold cubin", "A cold cubin: times as long as the tools by hand", -1, 0)
    target("Fortran by curl", "Fortran by curl: times as long as a local compile", -1, 1.15)
    target("Fortran hit", "Its hit: times as fast as flang", 1, 10)
    target("offload miss", "offload by curl: times acckiln-kernels' time", -1, 0)
    target("multicore miss", "multicore by curl: times acckiln-opt's time", -1, 0)
    target("device growth", "The device path on ten times the input: times as long", -1, 13)
}

{
    ratios[$1, ++count[$1]] = ratio = $3 / $4
    logarithms[$1] += log(ratio)
    if (!($1 in worst) || sign[$1] * ratio < sign[$1] * worst[$1]) { worst[$1] = ratio; worst_case[$1] = $2 }
}

function mean(name) { return exp(logarithms[name] / count[name]) }
function misses(name, ratio, limit) { return limit && sign[name] * ratio < sign[name] * limit }
function times(ratio) { return sprintf(ratio < 10 ? "%.2fx" : ratio < 100 ? "%.1fx" : "%.0fx", ratio) }
