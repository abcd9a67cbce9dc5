// RUN: acckiln-opt --acc-specialize-routines --verify-diagnostics %s

acc.routine @routine func(@f) bind(@g) seq
func.func private @f()
func.func private @g(i32)

func.func @host() {
  acc.serial {
    // expected-error @+1 {{routine @f is bound to @g, which is not a function of its type}}
    func.call @f() : () -> ()
    acc.yield
  }
  return
}
