; Edit freely: IR is read in the browser.
define i32 @pick(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %join

then:
  store i32 2, ptr %q
  br label %join

join:
  %v = load i32, ptr %p
  ret i32 %v
}
