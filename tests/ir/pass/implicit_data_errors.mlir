// RUN: acckiln-opt --acc-implicit-data --split-input-file --verify-diagnostics %s

func.func @default_none(%i: index) {
  %a = memref.alloc() {acc.var_name = #acc.var_name<"a">} : memref<4xf32>
  acc.data {
    acc.parallel {
      %x = memref.load %a[%i] : memref<4xf32>
      acc.yield
    } attributes {defaultAttr = #acc<defaultvalue present>}
    acc.parallel {
      // expected-error @+1 {{default(none) requires a data clause for 'a'}}
      %x = memref.load %a[%i] : memref<4xf32>
      acc.yield
    }
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// -----

func.func @scalar(%x: f32) {
  %s = fir.alloca f32 {bindc_name = "s"}
  acc.serial {
    // expected-error @+1 {{default(none) requires a data clause for 's'}}
    fir.store %x to %s : !fir.ref<f32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// -----

func.func @unranked(%a: memref<*xf32>) {
  acc.serial {
    // expected-error @+1 {{a compute construct cannot use a memref of unknown rank from outside}}
    %rank = memref.rank %a : memref<*xf32>
    acc.yield
  }
  return
}
