// Each function returns some values that are constant, and some that are not.
func.func @structured(%n: index, %c: i1, %x: i32) -> (i32, i32, i32, i32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %kept, %grown, %last = scf.for %i = %c0 to %n step %c1 iter_args(%k = %one, %g = %one, %l = %c0) -> (i32, i32, index) {
    %same = arith.cmpi eq, %k, %one : i32
    %next = scf.if %same -> i32 {
      %square = arith.muli %k, %k : i32
      scf.yield %square : i32
    } else {
      scf.yield %x : i32
    }
    %more = arith.addi %g, %three : i32
    scf.yield %next, %more, %i : i32, i32, index
  }
  %either = scf.if %c -> i32 {
    %four = arith.addi %one, %three : i32
    scf.yield %four : i32
  } else {
    %two = arith.subi %three, %one : i32
    %shifted = arith.shli %two, %one : i32
    scf.yield %shifted : i32
  }
  %chosen = scf.index_switch %c1 -> i32
  case 0 { scf.yield %x : i32 }
  case 1 { scf.yield %three : i32 }
  default { scf.yield %one : i32 }
  return %kept, %grown, %either, %chosen, %last : i32, i32, i32, i32, index
}

func.func @tested_first(%x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %never = scf.while (%i = %five) : (i32) -> i32 {
    %below = arith.cmpi slt, %i, %zero : i32
    scf.condition(%below) %i : i32
  } do {
  ^bb0(%j: i32):
    scf.yield %x : i32
  }
  %counted = scf.while (%i = %zero) : (i32) -> i32 {
    %below = arith.cmpi slt, %i, %five : i32
    scf.condition(%below) %i : i32
  } do {
  ^bb0(%j: i32):
    %next = arith.addi %j, %five : i32
    scf.yield %next : i32
  }
  return %never, %counted : i32, i32
}

func.func @branches(%x: i8) -> (i32, i32, i8) {
  %minus = arith.constant -2 : i8
  %true = arith.constant true
  cf.cond_br %true, ^pick(%minus : i8), ^other
^other:
  cf.br ^pick(%x : i8)
^pick(%v: i8):
  %signed = arith.extsi %v : i8 to i32
  %unsigned = arith.extui %v : i8 to i32
  %sum = arith.addi %v, %x : i8
  return %signed, %unsigned, %sum : i32, i32, i8
}
