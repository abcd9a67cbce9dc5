// Math with no FIR, which mlir-opt lowers.
// RUN: acckiln-opt --pipeline=device --emit=kernels %s -o %t.mlir && FileCheck %s < %t.mlir
// RUN: acckiln-kernels --target=sm_80 %t.mlir -o %t.cubin && acckiln-kernels --target=emu %t.mlir -o %t.emu

func.func private @j0(f64) -> f64

func.func @math(%reals: memref<8xf64>, %narrow: memref<bf16>, %integer: memref<i32>, %pair: memref<complex<f32>>) {
  acc.serial {
    %c0 = arith.constant 0 : index
    %x = memref.load %reals[%c0] : memref<8xf64>
    %n = memref.load %integer[] : memref<i32>
    // CHECK: call @__nv_cos(
    // CHECK: call @__nv_sin(
    %sin, %cos = math.sincos %x : f64
    // CHECK: call @__nv_fmod(
    %a = arith.remf %sin, %cos : f64
    // CHECK: call @__nv_j0(
    %b = func.call @j0(%a) : (f64) -> f64
    // CHECK: call @__nv_exp10(
    %c = llvm.intr.exp10(%b) : (f64) -> f64
    // CHECK: call @acckiln_power(
    %d = math.fpowi %c, %n : f64, i32
    // CHECK: %[[SQUARE:.*]] = arith.mulf %[[BASE:.*]], %[[BASE]] fastmath<contract>
    // CHECK: arith.mulf %[[BASE]], %[[SQUARE]] fastmath<contract>
    %c3 = arith.constant 3 : i32
    %e = math.fpowi %d, %c3 fastmath<contract> : f64, i32
    // CHECK: math.sqrt
    %f = math.sqrt %e : f64
    %g = math.clampf %f to [%a, %b] : f64
    %h = math.rsqrt %g : f64
    memref.store %h, %reals[%c0] : memref<8xf64>

    // CHECK: arith.extf {{.*}} : bf16 to f32
    // CHECK: call @__nv_tanhf(
    %small = memref.load %narrow[] : memref<bf16>
    %tanh = math.tanh %small : bf16
    memref.store %tanh, %narrow[] : memref<bf16>

    // CHECK: call @acckiln_integer_power(
    %power = math.ipowi %n, %n : i32
    memref.store %power, %integer[] : memref<i32>
    // CHECK: call @acckiln_assert(
    %holds = arith.cmpi ne, %power, %c3 : i32
    cf.assert %holds, "a power"

    // CHECK: call @acckiln_complex_expm1(
    // CHECK: call @__nv_atan2f(
    %z = memref.load %pair[] : memref<complex<f32>>
    %grown = complex.expm1 %z : complex<f32>
    %angle = complex.angle %grown : complex<f32>
    %w = complex.create %angle, %angle : complex<f32>
    %conjugate = complex.conj %w : complex<f32>
    %quotient = complex.div %conjugate, %z : complex<f32>
    memref.store %quotient, %pair[] : memref<complex<f32>>
    acc.yield
  }
  return
}
