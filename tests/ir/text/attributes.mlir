// RUN: same-as-oracle %s

#list = [1, 2.0, "three"]

"demo.integers"() {a = 1, b = -0x80 : i8, c = 255 : i8, d = 255 : ui8, e = -1 : si1, f = 1 : i1, g = false,
    h = 7 : index, i = 0 : i0, j = 340282366920938463463374607431768211455 : ui128, k = 1 : ui1,
    l = -5 : i200} : () -> ()
"demo.floats"() {a = 1., b = -0.0 : f32, c = 1.0e308, d = 0.1 : f16, e = 0x7FC00000 : f32, f = 1.0e-320,
    g = 123456789.0 : f32, h = [0.5, 0x7FF0000000000000 : f64, 0.5 : f32]} : () -> ()
"demo.strings"() {a = "", b = "tab\t\"quote\" \\ \0A é", c = "typed" : i32, "needs quotes" = unit,
    plain.name$1} : () -> ()
"demo.symbols"() {a = @plain, b = @"needs quotes"::@inner::@"leaf"} : () -> ()
"demo.containers"() {z = {}, y = {b = [], a = [#list, [unit, 1 : i32, true]], c}, x = i32, w = () -> i1} : () -> ()
"demo.arrays"() {a = array<i1: true, false>, b = array<i8: -1, 127>, c = array<i64>, d = array<f32: 1.5, -2.0>,
    e = array<f64: 1.0e10>} : () -> ()
"demo.layouts"() {a = strided<[1, ?]>, b = strided<[], offset: -3>} : () -> ()
"demo.distinct"() {a = distinct[9]<>, b = distinct[4]<unit>, c = distinct[9]<>, d = distinct[2]<[distinct[4]<>]>,
    e = distinct[3]<1 : i8>} : () -> ()
"demo.foreign"() <{kept = 1}> {a = #demo.plain, b = #demo.wrapped<x = [1, 2]>, c = #demo<text here> : i32} : () -> ()
