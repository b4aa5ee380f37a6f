@a = global i32 0
@b = global i32 0
@table = constant [2 x i32] [i32 1, i32 2]
declare void @unknown()
declare void @keep(ptr)
declare i32 @fill(ptr)
declare void @peek(ptr readonly captures(none))
declare void @remember(ptr readonly captures(address, read_provenance))
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr captures(none)) allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)

define void @arguments(ptr %p, ptr %q, ptr noalias %r) {
  store i32 1, ptr %p   ; [p]
  store i32 2, ptr %q   ; [q] => clobber p | both arguments, neither is noalias
  store i32 3, ptr %r   ; => caller | a noalias (restrict) argument
  %x = load i32, ptr %q ; => def q | they are the same address
  ret void
}

define void @globals(ptr %wide) {
  store i32 1, ptr @a       ; [a]
  store i32 2, ptr @b       ; => caller | are each a global
  store i64 3, ptr %wide    ; => caller | has 4 bytes, too few for a pointer that is good for 8
  %x = load i32, ptr @a     ; => def a
  call void @unknown()      ; [call]
  %y = load i32, ptr @table ; => caller | that memory is constant
  %z = load i32, ptr @b     ; => clobber call | other functions may reach that memory
  ret void
}

define void @escapes(ptr %slot) {
  %v = alloca i32            ; [v]
  call void @peek(ptr %v)
  call void @unknown()
  %early = load ptr, ptr %slot
  store i32 0, ptr %early
  %x = load i32, ptr %v      ; => def v | has not escaped
  call void @keep(ptr %v)
  store i32 1, ptr %v
  call void @unknown()       ; [after]
  %y = load i32, ptr %v      ; => clobber after | escaped at `call void @keep(ptr %v)`
  %late = load ptr, ptr %slot
  store i32 0, ptr %late     ; [late]
  %z = load i32, ptr %v      ; [z] => clobber late | is loaded from memory, and the address of `%v` escaped
  tail call void @unknown()
  %w = load i32, ptr %v      ; => def z | a tail call cannot touch its caller's stack
  ret void
}

define void @escapes_to_be_read() {
  %v = alloca i32
  call void @remember(ptr %v)
  store i32 1, ptr %v   ; [set]
  call void @unknown()  ; [call]
  %x = load i32, ptr %v ; => def set
  ret void
}

define void @escapes_around_a_loop(i1 %again) {
entry:
  %v = alloca i32
  br label %loop
loop:
  store i32 1, ptr %v
  call void @unknown()  ; [call]
  %x = load i32, ptr %v ; => clobber call
  call void @keep(ptr %v)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @escapes_on_the_other_path_only(ptr %slot, i1 %c) {
entry:
  %v = alloca i32
  br i1 %c, label %one, label %other
one:
  %p = load ptr, ptr %slot
  store i32 1, ptr %v   ; [set]
  store i32 2, ptr %p
  %x = load i32, ptr %v ; => def set | has not escaped
  br label %join
other:
  %result = call i32 @fill(ptr %v)
  br label %join
join:
  %either = phi i32 [ %x, %one ], [ %result, %other ]
  store i32 %either, ptr %slot
  ret void
}

define void @heap(ptr %other) {
  %p = call ptr @malloc(i64 8) ; [new]
  store i32 1, ptr %other
  %x = load i32, ptr %p        ; [read] => def new | the memory is new here
  call void @free(ptr %p)      ; => def read
  ret void
}
