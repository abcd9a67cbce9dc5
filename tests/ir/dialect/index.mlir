// RUN: ORACLE=mlir-opt-22 same-as-oracle %s

func.func @indices(%i: index, %n: si32) attributes {demo.order = #index<cmp_predicate sge>} {
  index.add %i, %i
  index.sub %i, %i
  index.mul %i, %i
  index.maxs %i, %i
  index.maxu %i, %i
  index.mins %i, %i
  index.minu %i, %i
  index.and %i, %i
  index.or %i, %i
  index.xor %i, %i
  index.shl %i, %i
  index.shrs %i, %i
  index.shru %i, %i
  index.divs %i, %i
  index.divu %i, %i
  index.ceildivs %i, %i
  index.ceildivu %i, %i
  index.floordivs %i, %i
  index.rems %i, %i
  index.remu %i, %i
  index.casts %n : si32 to index
  index.castu %i : index to i8
  index.cmp ule(%i, %i)
  index.sizeof {demo.note}
  index.constant -4
  index.bool.constant false
  return
}
