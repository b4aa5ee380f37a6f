define void @types(ptr %p, ptr %q, ptr %r, ptr %s) {
  store i32 1, ptr %p, !tbaa !10     ; [int]
  store float 2.0, ptr %q, !tbaa !11 ; [float] => caller | `int` and `float` cannot alias
  store i32 3, ptr %r, !tbaa !10     ; [again] => clobber int | both are accessed as `int`
  %x = load i8, ptr %s, !tbaa !12    ; => clobber again | the types `int` and `char` may alias
  %y = load i32, ptr %q, !tbaa !10   ; => clobber again
  ret void
}

define void @same_address_beats_types(ptr %p) {
  store float 1.0, ptr %p, !tbaa !11 ; [pun]
  %x = load i32, ptr %p, !tbaa !10   ; => def pun
  ret void
}

define void @fields(ptr %p, ptr %q, ptr %r) {
  store i32 1, ptr %p, !tbaa !13
  store i32 2, ptr %q, !tbaa !14   ; [y] => caller | different fields of the same struct: the `int` at offset 0 of `Point`
  %x = load i32, ptr %r, !tbaa !10 ; => clobber y
  ret void
}

define void @sized_types(ptr %p, ptr %q, ptr %r) {
  store i32 1, ptr %p, !tbaa !24      ; [int]
  store float 2.0, ptr %q, !tbaa !25  ; => caller
  %x = load i32, ptr %r, !tbaa !24    ; => clobber int
  ret void
}

define void @scopes(ptr %p, ptr %q, ptr %r) {
  store i32 1, ptr %p, !alias.scope !32   ; [inside]
  %x = load i32, ptr %q, !noalias !32     ; => caller | a no-alias scope `copy: to`
  %y = load i32, ptr %r, !alias.scope !32 ; => clobber inside
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"_ZTS5Point", !2, i64 0, !2, i64 4}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!21 = !{!0, i64 1, !"omnipotent char"}
!22 = !{!21, i64 4, !"int"}
!23 = !{!21, i64 4, !"float"}
!24 = !{!22, !22, i64 0, i64 4}
!25 = !{!23, !23, i64 0, i64 4}
!30 = distinct !{!30, !"copy"}
!31 = distinct !{!31, !30, !"copy: to"}
!32 = !{!31}
