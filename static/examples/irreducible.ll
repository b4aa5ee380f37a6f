define void @bounce(i1 %start, ptr %left) {
entry:
  br i1 %start, label %ping, label %pong

ping:
  store i32 0, ptr %left
  br label %pong

pong:
  %n = load volatile i32, ptr %left
  %again = icmp ne i32 %n, 0
  br i1 %again, label %ping, label %done

done:
  ret void
}
