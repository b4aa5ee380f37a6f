declare void @throws()
declare i32 @personality(...)

define i32 @f(ptr %0, ptr %1, i32 %2) personality ptr @personality {
  %4 = load i32, ptr %0, align 4
  %5 = icmp eq i32 %2, 0
  store i32 1, ptr %1, align 4
  br i1 %5, label %6, label %"the end"

6:                                                ; preds = %6, %3
  %7 = phi i32 [ 0, %3 ], [ %9, %6 ]
  %8 = phi i32 [ 0, %3 ], [ 1, %6 ]
  %9 = add i32 %7, %4
  switch i32 %9, label %6 [
    i32 1, label %call
    i32 2, label %"the end"
    i32 3, label %"the end"
  ]

call:
  invoke void @throws() to label %"the end" unwind label %pad

pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught

dead:
  br label %"the end"

"the end":
  %r = phi i32 [ 7, %dead ], [ %4, %3 ], [ %9, %6 ], [ %9, %6 ], [ 2, %call ]
  ret i32 %r
}
