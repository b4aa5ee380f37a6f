// Calls, branches and the regions of `scf`.
func.func @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%n : i32), ^more
^done(%result: i32):
  return %result : i32
^more:
  %a = arith.subi %n, %one : i32
  %b = arith.subi %a, %one : i32
  %x = call @fibonacci(%a) : (i32) -> i32
  %y = call @fibonacci(%b) : (i32) -> i32
  %sum = arith.addi %x, %y overflow<nsw> : i32
  cf.br ^done(%sum : i32)
}

func.func @swapped(%first: i64, %second: i64, %times: index) -> (i64, i64) {
  %one = arith.constant 1 : index
  cf.br ^test(%first, %second, %one : i64, i64, index)
^test(%a: i64, %b: i64, %i: index):
  %next = arith.addi %i, %one : index
  %again = arith.cmpi ule, %i, %times : index
  cf.cond_br %again, ^test(%b, %a, %next : i64, i64, index), ^exit
^exit:
  return %a, %b : i64, i64
}

func.func @classify(%k: i8) -> i32 {
  %ten = arith.constant 10 : i32
  %twenty = arith.constant 20 : i32
  %wide = arith.extsi %k : i8 to i32
  cf.switch %k : i8, [
    default: ^exit(%wide : i32),
    -1: ^exit(%ten : i32),
    1: ^other
  ]
^other:
  cf.br ^exit(%twenty : i32)
^exit(%result: i32):
  return %result : i32
}

func.func @collatz(%start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %end:2 = scf.while (%n = %start, %steps = %zero) : (i32, i32) -> (i32, i32) {
    %goes = arith.cmpi ne, %n, %one : i32
    scf.condition(%goes) %steps, %n : i32, i32
  } do {
  ^bb0(%steps: i32, %n: i32):
    %odd = arith.trunci %n : i32 to i1
    %next = scf.if %odd -> i32 {
      %triple = arith.muli %n, %three : i32
      %up = arith.addi %triple, %one : i32
      scf.yield %up : i32
    } else {
      %half = arith.shrui %n, %one : i32
      scf.yield %half : i32
    }
    %more = arith.addi %steps, %one : i32
    scf.yield %next, %more : i32, i32
  }
  return %end#0 : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %from = arith.constant -3 : i8
  %to = arith.constant 3 : i8
  %by = arith.constant 2 : i8
  %twelve = arith.constant 12 : i32
  %callee = func.constant @fibonacci : (i32) -> i32
  %f = func.call_indirect %callee(%twelve) : (i32) -> i32
  vector.print %f : i32
  %steps = call @collatz(%f) : (i32) -> i32
  vector.print %steps : i32
  %small = arith.constant -7 : i64
  %large = arith.constant 0x7fffffffffffffff : i64
  %pair:2 = call @swapped(%small, %large, %c5) : (i64, i64, index) -> (i64, i64)
  vector.print %pair#0 : i64
  vector.print %pair#1 : i64
  scf.for %k = %from to %to step %by : i8 {
    %class = func.call @classify(%k) : (i8) -> i32
    vector.print %class : i32
  }
  %never = scf.for %i = %c5 to %c2 step %c1 iter_args(%kept = %c2) -> index {
    scf.yield %i : index
  }
  vector.print %never : index
  scf.for %i = %c0 to %c5 step %c1 {
    %chosen = scf.index_switch %i -> index
    case 1 {
      scf.yield %c5 : index
    }
    case 3 {
      %inner = scf.execute_region -> index {
        cf.br ^next(%c2 : index)
      ^next(%x: index):
        scf.yield %x : index
      }
      scf.yield %inner : index
    }
    default {
      scf.yield %i : index
    }
    vector.print %chosen : index
  }
  %reduced:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%c5, %c5) step (%c1, %c2) init (%c0, %c1) -> (index, index) {
    %product = arith.muli %i, %j : index
    scf.reduce(%product, %i : index, index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: index, %b: index):
      %all = arith.muli %a, %b : index
      scf.reduce.return %all : index
    }
  }
  vector.print %reduced#0 : index
  vector.print %reduced#1 : index
  scf.forall (%i, %j) in (2, %c2) {
    %difference = arith.subi %j, %i : index
    vector.print %difference : index
  }
  scf.forall (%i) = (%c1) to (9) step (3) {
    vector.print %i : index
  }
  %holds = arith.cmpi sgt, %steps, %twelve : i32
  cf.assert %holds, "too few steps"
  vector.print str "100% done\n"
  return
}
