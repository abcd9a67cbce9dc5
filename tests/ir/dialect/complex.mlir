// RUN: same-as-oracle %s

func.func @numbers(%x: f32, %n: i32) attributes {
    demo.bare = #complex.number<:f32 1.0, -0.25>,
    demo.typed = #complex.number<:f32 1.0, -0.25> : complex<f32>} {
  complex.constant [1.5, -2.0] : complex<f64>
  complex.constant [1 : i8, 2 : i8] : complex<i8>
  %z = complex.create %x, %x : complex<f32>
  complex.bitcast %z : complex<f32> to i64
  complex.re %z : complex<f32>
  complex.im %z : complex<f32>
  complex.abs %z : complex<f32>
  complex.neg %z : complex<f32>
  complex.conj %z : complex<f32>
  complex.sign %z : complex<f32>
  complex.sqrt %z : complex<f32>
  complex.rsqrt %z : complex<f32>
  complex.exp %z : complex<f32>
  complex.expm1 %z : complex<f32>
  complex.log %z : complex<f32>
  complex.log1p %z : complex<f32>
  complex.sin %z : complex<f32>
  complex.cos %z : complex<f32>
  complex.tan %z : complex<f32>
  complex.tanh %z : complex<f32>
  complex.add %z, %z : complex<f32>
  complex.sub %z, %z : complex<f32>
  complex.mul %z, %z : complex<f32>
  complex.pow %z, %z : complex<f32>
  complex.atan2 %z, %z : complex<f32>
  complex.eq %z, %z : complex<f32>
  complex.neq %z, %z : complex<f32>
  complex.angle %z fastmath<fast> : complex<f32>
  complex.div %z, %z fastmath<contract> : complex<f32>
  complex.powi %z, %n fastmath<none> : complex<f32>, i32
  return
}
