// RUN: ORACLE=mlir-opt-22 same-as-oracle %s

func.func @undefined() {
  ub.poison : i32
  ub.poison {demo.note} <#ub.poison> : vector<2xf32>
  ub.unreachable
}
