// RUN: same-as-oracle %s

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant 0 : i1
  %2 = arith.constant -7 : i32
  %3 = arith.constant -7 : i32
  %4 = arith.constant 255 : i8
  %5 = arith.constant {demo.note} 3 : index
  %6 = arith.constant 9223372036854775807
  %7 = arith.constant -170141183460469231731687303715884105728 : i128
  %8 = arith.constant 2.5 : f32
  %9 = arith.constant 0x7FF0000000000000 : f64
  %10 = arith.constant dense<[1, 2]> : vector<2xi16>
  %11 = arith.constant dense<0.5> : vector<[4]xf32>
  return
}

func.func @integers(%n: i32, %i: index, %v: vector<4xi64>, %t: tensor<?xi8>) {
  arith.addi %n, %n overflow<nuw, nsw> : i32
  arith.subi %i, %i overflow<none> : index
  arith.muli %v, %v overflow<nsw> {demo.note} : vector<4xi64>
  arith.shli %t, %t : tensor<?xi8>
  arith.andi %n, %n : i32
  arith.ori %n, %n : i32
  arith.xori %n, %n : i32
  arith.maxsi %n, %n : i32
  arith.maxui %n, %n : i32
  arith.minsi %n, %n : i32
  arith.minui %n, %n : i32
  arith.ceildivsi %n, %n : i32
  arith.ceildivui %n, %n : i32
  arith.floordivsi %n, %n : i32
  arith.remsi %n, %n : i32
  arith.remui %n, %n : i32
  arith.shrsi %n, %n : i32
  arith.divui %n, %n : i32
  arith.shrui %n, %n exact : i32
  arith.divsi %n, %n exact : i32
  arith.addui_extended %v, %v : vector<4xi64>, vector<4xi1>
  arith.mulsi_extended %n, %n : i32
  arith.mului_extended %n, %n : i32
  %less = arith.cmpi slt, %i, %i : index
  %mask = arith.cmpi uge, %v, %v : vector<4xi64>
  arith.select %less, %v, %v : vector<4xi64>
  arith.select %mask, %v, %v {demo.note} : vector<4xi1>, vector<4xi64>
  return
}

func.func @floats(%x: f32, %v: vector<2xf64>) {
  arith.negf %x fastmath<fast> : f32
  arith.addf %v, %v fastmath<contract, nnan, reassoc> : vector<2xf64>
  arith.subf %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  arith.mulf %x, %x : f32
  arith.divf %x, %x : f32
  arith.remf %x, %x : f32
  arith.maximumf %x, %x : f32
  arith.minimumf %x, %x : f32
  arith.maxnumf %x, %x : f32
  arith.minnumf %x, %x : f32
  arith.cmpf true, %x, %x : f32
  arith.cmpf une, %v, %v fastmath<nsz> : vector<2xf64>
  return
}

func.func @casts(%n: i32, %x: f32, %s: f8E8M0FNU, %m: memref<4xi32>) {
  arith.extsi %n : i32 to i64
  arith.extui %n : i32 to i33
  arith.trunci %n overflow<nuw> : i32 to i1
  arith.extf %x fastmath<none> : f32 to f64
  arith.truncf %x : f32 to f16
  arith.truncf %x toward_zero fastmath<afn> : f32 to bf16
  arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f4E2M1FN
  arith.sitofp %n : i32 to f32
  arith.uitofp %n : i32 to f64
  arith.fptosi %x : f32 to i8
  arith.fptoui %x : f32 to i64
  arith.index_cast %n : i32 to index
  arith.index_castui %m : memref<4xi32> to memref<4xindex>
  arith.bitcast %x : f32 to i32
  return
}
