; A helper that calls itself uses up the budget, which the pass says.

; CHECK: remark: {{.*}}its calls left alone: with them its body is over the budget of 2000 instructions

define void @endless(ptr %at) {
  store i32 1, ptr %at
  call void @endless(ptr %at)
  ret void
}

; CHECK-LABEL: @recursion(
define void @recursion(ptr %x, i64 %n) {
  ; CHECK: call void @endless(ptr %at){{$}}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  call void @endless(ptr %at)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}
