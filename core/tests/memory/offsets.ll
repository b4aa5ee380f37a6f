target datalayout = "e-i64:64-n8:16:32:64"
%pair = type { i8, i32 }
declare void @llvm.assume(i1)

define void @fields(ptr %p) {
  %second = getelementptr inbounds %pair, ptr %p, i32 0, i32 1
  store i32 1, ptr %second    ; [second]
  store i8 2, ptr %p          ; => caller | different fields of the same struct
  %byte = getelementptr i8, ptr %p, i64 5
  %x = load i8, ptr %byte     ; [byte] => clobber second | only 1 byte apart
  %y = load i32, ptr %second  ; => clobber byte
  ret void
}

define void @neighbours(ptr %a, i32 %i) {
  %next = add nsw i32 %i, 1
  %wide = sext i32 %i to i64
  %wide.next = sext i32 %next to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  %q = getelementptr inbounds i32, ptr %a, i64 %wide.next
  store i32 1, ptr %p
  store i32 2, ptr %q ; => caller | 4 bytes apart
  ret void
}

define void @neighbours_that_may_wrap(ptr %a, i8 %i) {
  %next = add i8 %i, 1
  %wide = zext i8 %i to i64
  %wide.next = zext i8 %next to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  %q = getelementptr inbounds i32, ptr %a, i64 %wide.next
  store i32 1, ptr %p
  store i32 2, ptr %q ; => caller | at indices that are known to differ
  ret void
}

define void @even_and_odd(ptr %a, i64 %i, i64 %j) {
  %p = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 0
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %j, i64 1
  %r = getelementptr inbounds [2 x i32], ptr %a, i64 %j, i64 0
  store i32 1, ptr %p ; [even]
  store i32 2, ptr %q ; => caller | different parts of every 8 bytes
  store i32 3, ptr %r ; => clobber even | at a distance that is not known
  ret void
}

define void @masked_index(ptr %a, i64 %i) {
  %low = and i64 %i, 3
  %p = getelementptr i32, ptr %a, i64 %low
  %last = getelementptr i32, ptr %a, i64 3
  %past = getelementptr i32, ptr %a, i64 4
  store i32 1, ptr %p    ; [any]
  store i32 2, ptr %past ; => caller | no value of the indices
  store i32 3, ptr %last ; => clobber any
  ret void
}

define void @index_tested_for_zero(ptr %a, i64 %i) {
entry:
  %zero = icmp eq i64 %i, 0
  br i1 %zero, label %done, label %more
more:
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %x = load i32, ptr %a ; => caller | known to differ
  br label %done
done:
  ret void
}

define void @index_assumed_positive(ptr %a, i64 %i) {
  %positive = icmp sgt i64 %i, 0
  call void @llvm.assume(i1 %positive)
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %x = load i32, ptr %a ; => caller
  ret void
}

define void @separate_storage(ptr %p, ptr %q) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q) ]
  store i32 1, ptr %p
  %x = load i32, ptr %q ; => caller | in separate storage
  ret void
}

define void @a_condition_behind_twenty_newer_uses(ptr %p, i64 %n) {
entry:
  %is_zero = icmp eq i64 %n, 0
  br i1 %is_zero, label %done, label %some
some:
  %u0 = add i64 %n, %n
  %u1 = add i64 %n, %n
  %u2 = add i64 %n, %n
  %u3 = add i64 %n, %n
  %u4 = add i64 %n, %n
  %u5 = add i64 %n, %n
  %u6 = add i64 %n, %n
  %u7 = add i64 %n, %n
  %u8 = add i64 %n, %n
  %u9 = add i64 %n, %n
  %q = getelementptr inbounds nuw i8, ptr %p, i64 %n
  store i8 1, ptr %p   ; [first]
  %x = load i8, ptr %q ; => clobber first
  br label %done
done:
  ret void
}

define void @each_arm_of_a_select_has_a_least_value(ptr %p, i16 %n, i1 %c) {
  %wide = zext i16 %n to i64
  %scaled = shl nuw nsw i64 %wide, 4
  %some = add nuw nsw i64 %scaled, 40
  %size = select i1 %c, i64 32, i64 %some
  %q = getelementptr i8, ptr %p, i64 %size
  store i64 1, ptr %q
  %x = load i64, ptr %p ; => caller
  ret void
}

define void @one_arm_of_a_select_has_no_least_value(ptr %p, i16 %n, i1 %c) {
  %wide = zext i16 %n to i64
  %size = select i1 %c, i64 32, i64 %wide
  %q = getelementptr i8, ptr %p, i64 %size
  store i64 1, ptr %q   ; [far]
  %x = load i64, ptr %p ; => clobber far
  ret void
}

define void @an_unsigned_sum_may_be_a_negative_index(ptr %p, i64 %n, i1 %c) {
  %sum = add nuw i64 %n, 40
  %size = select i1 %c, i64 32, i64 %sum
  %q = getelementptr i8, ptr %p, i64 %size
  store i64 1, ptr %q   ; [far]
  %x = load i64, ptr %p ; => clobber far
  ret void
}

define void @a_select_that_replaces_zero(ptr %p, i64 %n) {
  %is_zero = icmp eq i64 %n, 0
  %i = select i1 %is_zero, i64 2, i64 %n
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %q
  %x = load i32, ptr %p ; => caller
  ret void
}

define void @a_select_that_keeps_zero(ptr %p, i64 %n) {
  %is_zero = icmp eq i64 %n, 0
  %i = select i1 %is_zero, i64 %n, i64 2
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %q   ; [far]
  %x = load i32, ptr %p ; => clobber far
  ret void
}

define void @an_exact_shift_keeps_a_set_bit(ptr %p, i64 range(i64 1, 0) %n) {
  %exact = lshr exact i64 %n, 3
  %loose = lshr i64 %n, 3
  %q = getelementptr inbounds i32, ptr %p, i64 %loose
  store i32 1, ptr %q   ; [loose]
  %r = getelementptr inbounds i32, ptr %p, i64 %exact
  store i32 2, ptr %r
  %x = load i32, ptr %p ; => clobber loose
  ret void
}

define void @a_counter_that_leaves_its_loop_at_zero(ptr %p, i64 range(i64 1, 0) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  store i32 0, ptr %p   ; [first]
  %q = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %q
  %x = load i32, ptr %p ; => def first
  %next = add nsw i64 %i, -1
  %is_last = icmp eq i64 %next, 0
  br i1 %is_last, label %done, label %loop
done:
  ret void
}

define void @signed_extremes_that_are_not_zero(ptr %p, i64 %m, i64 range(i64 1, 0) %n) {
  %loose = call i64 @llvm.smax.i64(i64 %m, i64 -1)
  %q = getelementptr inbounds i32, ptr %p, i64 %loose
  store i32 1, ptr %q   ; [loose]
  %least = call i64 @llvm.smin.i64(i64 %n, i64 8)
  %r = getelementptr inbounds i32, ptr %p, i64 %least
  store i32 2, ptr %r
  %most = call i64 @llvm.smax.i64(i64 %m, i64 8)
  %half = udiv exact i64 %most, 2
  %s = getelementptr inbounds i32, ptr %p, i64 %half
  store i32 3, ptr %s
  %x = load i32, ptr %p ; => clobber loose
  ret void
}
