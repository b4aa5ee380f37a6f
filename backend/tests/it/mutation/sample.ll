source_filename = "sample.c"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }
$shared = comdat any
@table = internal constant [2 x ptr] [
  ptr @first,
  ptr getelementptr (i8, ptr @count, i64 4)
]
@count = global i32 0, align 4 define void @brief() { ret void }

declare i32 @personality(...)

define linkonce_odr { i32, i32 } @first(ptr noalias %p, i32 %n) #0 comdat($shared) !dbg !2 {
    #dbg_value(i32 %n, !4, !DIExpression(), !3)
  fence syncscope("agent") acquire
  store <2 x i32> <i32 1, i32 2>, ptr %p, !note !{}
  load volatile i32, ptr @count
  call void asm sideeffect "nop", ""() [ "tag"(i32 1) ]
  switch i32 %n, label %done [
    i32 1, label %never
  ]
never:
  unreachable
done:
  ret { i32, i32 } { i32 1, i32 2 }
}

define void
@second(ptr %p) personality ptr @personality
{
  %field = getelementptr %pair, ptr %p, i64 0, i32 1
  invoke void @brief() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  tail call void @brief() nounwind
  ret void
}

attributes #0 = { nounwind "frame-pointer"="all" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "first", unit: !0)
!3 = !DILocation(line: 1, scope: !2)
!4 = !DILocalVariable(name: "n", scope: !2)
!5 = !{i32 2, !"Debug Info Version", i32 3}
