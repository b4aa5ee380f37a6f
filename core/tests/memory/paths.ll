@g = global [4 x i32] zeroinitializer
declare i32 @reads(ptr) memory(read)
declare void @unknown()

define void @diamond(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p   ; [left]
  br label %join
right:
  store i32 2, ptr %q   ; [right]
  br label %join
join:
  %x = load i32, ptr %p ; => def left, clobber right | so look at both predecessors
  ret void
}

define void @translated(ptr %p, ptr noalias %q, i1 %c) {
entry:
  store i32 1, ptr %p   ; [p]
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  store i32 2, ptr %q   ; [q]
  br label %join
join:
  %r = phi ptr [ %p, %left ], [ %q, %right ]
  %x = load i32, ptr %r ; => def p, def q | the address `%r` is `%q`
  ret void
}

define void @two_addresses_in_one_block(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi ptr [ %p, %left ], [ %q, %right ]
  %x = load i32, ptr %r ; => caller, unknown | two different addresses
  ret void
}

define void @previous_iteration(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %here ; => caller, def carried | in the previous iteration, where the address is `%there`
  %next = add i64 %i, 1
  %there = getelementptr i32, ptr %a, i64 %next
  store i32 %x, ptr %there ; [carried]
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @constant_address(i1 %c, i64 %j) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr getelementptr (i8, ptr @g, i64 8) ; [third]
  br label %join
right:
  br label %join
join:
  %i = phi i64 [ 2, %left ], [ %j, %right ]
  %p = getelementptr i32, ptr @g, i64 %i
  %x = load i32, ptr %p ; => def third, unknown | is `@g + 8`
  ret void
}

define void @advancing_pointer(ptr noalias %a, ptr %k) {
entry:
  %first = load i32, ptr %k ; [first]
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %x = load i32, ptr %k     ; [again] => def first, def again | each pointer that `%p` may be
  %next = getelementptr i32, ptr %p, i64 1
  br label %loop
}

define void @calls(ptr %p, i1 %c) {
entry:
  %a = call i32 @reads(ptr %p) ; [a]
  %b = call i32 @reads(ptr %p) ; [b] => def a | it is the same call
  br i1 %c, label %left, label %join
left:
  call void @unknown()         ; [unknown]
  br label %join
join:
  %d = call i32 @reads(ptr %p) ; => def b, clobber unknown
  ret void
}

define void @selected(ptr %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %p, ptr %q ; [r]
  %x = load i32, ptr %r             ; => def r | chooses the address
  ret void
}

define void @hoisting(ptr %k, ptr %o, ptr noalias %fixed) {
entry:
  br label %loop
loop:
  %a = load i32, ptr %k     ; [a]
  %b = load i32, ptr %k     ; => def a | Written by `store i32 %sum, ptr %o`
  %c = load i32, ptr %fixed ; [c] => caller, def c | [Invariant]
  %sum = add i32 %a, %b
  store i32 %sum, ptr %o
  br label %loop
}
