target triple = "x86_64-unknown-linux-gnu"
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, i32, <2 x i1>)
declare float @llvm.sqrt.f32(float)
declare ptr @_Znwm(i64)
declare void @fills(ptr, ptr readonly) memory(argmem: readwrite)

define void @lifetimes() {
  %v = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %v) ; [start]
  %x = load i32, ptr %v                            ; [x] => def start | starts its lifetime
  call void @llvm.lifetime.end.p0(i64 4, ptr %v)   ; => def x
  ret void
}

define void @blocks(ptr noalias %to, ptr noalias %from) {
  %past = getelementptr i8, ptr %to, i64 8
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 12, i1 false)        ; [fill]
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false) ; [copy] => clobber fill
  %root = call float @llvm.sqrt.f32(float 2.0)
  %x = load i32, ptr %from ; => caller
  %y = load i32, ptr %past ; => clobber fill | is not given that memory
  %z = load i32, ptr %to   ; => clobber copy | the call reaches it through `%to`
  ret void
}

define void @lanes(ptr %p, <2 x i1> %mask) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> zeroinitializer, ptr %p, i32 4, <2 x i1> %mask) ; [some]
  %x = load <2 x i32>, ptr %p ; => def some
  ret void
}

define void @attributes(ptr noalias %out, ptr noalias %in, ptr %other) {
  %new = call noalias ptr @_Znwm(i64 4)
  call void @fills(ptr %out, ptr %in) ; [fills]
  %x = load i32, ptr %in    ; => caller
  %y = load i32, ptr %other ; => caller | only allocates
  %z = load i32, ptr %out   ; => clobber fills
  ret void
}
