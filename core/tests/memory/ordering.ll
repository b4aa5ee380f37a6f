declare void @unknown()

define void @volatile(ptr noalias %p, ptr noalias %q) {
  store volatile i32 1, ptr %p   ; [first]
  %x = load i32, ptr %q          ; => caller
  %y = load atomic volatile i32, ptr %p monotonic, align 4 ; => clobber first | a volatile access keeps its place
  %v = load volatile i32, ptr %p ; => unknown | does not look into volatile
  br label %next
next:
  %z = load volatile i32, ptr %q ; => unknown | not followed out of its block
  ret void
}

define void @atomics(ptr noalias %p, ptr noalias %flag) {
  store i32 1, ptr %p                               ; [set]
  %a = load atomic i32, ptr %flag monotonic, align 4
  store atomic i32 1, ptr %flag release, align 4    ; => unknown
  fence release
  %x = load i32, ptr %p                             ; => def set | a release fence holds back earlier writes
  %b = load atomic i32, ptr %flag acquire, align 4  ; [acquire]
  %y = load i32, ptr %p                             ; [y] => clobber acquire | acquire
  %c = atomicrmw add ptr %flag, i32 1 monotonic
  %z = load i32, ptr %p                             ; => def y
  %d = cmpxchg ptr %flag, i32 0, i32 1 seq_cst acquire ; [exchange]
  %w = load i32, ptr %p                             ; => clobber exchange | sequentially consistent
  br label %next
next:
  fence seq_cst                                     ; => non_local
  ret void
}

define void @invariants(ptr %p, ptr %q) {
  store i32 1, ptr %q
  call void @unknown()
  %x = load i32, ptr %p, !invariant.load !0    ; => caller | marked invariant
  store ptr null, ptr %q, !invariant.group !0  ; [group]
  call void @unknown()
  %y = load ptr, ptr %q, !invariant.group !0   ; => def group | one invariant group
  ret void
}

define void @group_across_blocks(ptr %p, i1 %c) {
entry:
  store ptr null, ptr %p, !invariant.group !0  ; [first]
  br i1 %c, label %left, label %right
left:
  call void @unknown()
  %a = load ptr, ptr %p, !invariant.group !0   ; => def first | one invariant group
  br label %join
right:
  call void @unknown()
  %b = load ptr, ptr %p, !invariant.group !0   ; => def first | one invariant group
  br label %join
join:
  call void @unknown()
  %d = load ptr, ptr %p, !invariant.group !0   ; => def first | one invariant group
  ret void
}

define void @written_back(ptr %p, ptr %q) {
  %x = load i32, ptr %p, align 4 ; [x]
  store i32 %x, ptr %q, align 4
  %y = load i32, ptr %p, align 4 ; => def x | just read from there
  ret void
}

!0 = !{}
