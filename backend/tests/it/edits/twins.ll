declare i32 @next()

define i32 @f(ptr %a$0, i32 %a$1) {
i$2:
  %a$3 = load i32, ptr %a$0
  %i$4 = call i32 @next()
  %i$5 = call i32 @next()
  %a$6 = icmp eq i32 %a$1, 0
  store i32 %a$1, ptr %a$0
  br i1 %a$6, label %i$7, label %a$10
i$7:
  %a$8 = add i32 %i$4, 1
  %i$9 = mul i32 %a$1, 3
  br label %a$10
a$10:
  %a$11 = phi i32 [ %a$8, %i$7 ], [ %i$4, %i$2 ]
  %a$12 = sub i32 %a$1, 5
  ret i32 %a$11
}

define void @g(ptr %a$0) {
i$1:
  %a$2 = load i32, ptr %a$0
  %i$3 = load i32, ptr %a$0
  call void asm "# %3", ""()
  store i32 %i$3, ptr %a$0
  ret void
i$4:
  %a$5 = load i8, ptr %a$0
  br label %i$6
i$6:
  %i$7 = load i16, ptr %a$0
  ret void
}
