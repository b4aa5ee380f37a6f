func.func @f(%m: memref<8xi32>, %c: i1, %k: i32, %n: index) -> i32 {
  %z$0 = scf.if %c -> i32 {
    %a$0 = arith.addi %k, %k : i32
    %a$1:2 = arith.mului_extended %k, %k : i32
    memref.store %a$1#1, %m[%n] {my.note = "%0"} : memref<8xi32>
    scf.yield %a$0 : i32
  } else {
    %b$0 = arith.muli %k, %k : i32
    %b$1:2 = arith.mulsi_extended %b$0, %k : i32
    memref.store %b$0, %m[%n] : memref<8xi32>
    scf.yield %k : i32
  }
  scf.for %c$i = %n to %n step %n {
    %c$1 = memref.load %m[%c$i] : memref<8xi32>
    %c$2 = arith.subi %k, %k : i32
  }
  %z$1 = arith.xori %k, %k : i32
  scf.for %d$i = %n to %n step %n {
    %d$2 = arith.ori %z$1, %k : i32
    memref.store %k, %m[%d$i] : memref<8xi32>
    memref.store %z$0, %m[%n] : memref<8xi32>
  }
  %z$2 = arith.andi %k, %k : i32
  return %k : i32
}

func.func @g(%m: memref<i32>, %c: i1, %k: i32) {
  scf.if %c {
    %a$0 = memref.load %m[] : memref<i32>
    memref.store %a$0, %m[] : memref<i32>
  }
  %z$0 = arith.addi %k, %k : i32
  cf.cond_br %c, ^bb1, ^bb2(%k : i32)
^bb1:
  memref.store %z$0, %m[] : memref<i32>
  cf.br ^bb2(%z$0 : i32)
^bb2(%z$1: i32):
  return
}
