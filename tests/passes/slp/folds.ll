; The lanes of a sum are folded once.

; CHECK-LABEL: @two_rows(
define i32 @two_rows(<4 x i32> %a, <4 x i32> %b, i32 %x) {
  ; CHECK: add <4 x i32>
  ; CHECK: @llvm.vector.reduce.add
  ; CHECK-NOT: @llvm.vector.reduce.add
  ; CHECK: ret
  %first = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  %some = add nsw i32 %first, %x
  %high = shufflevector <4 x i32> %b, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 poison>
  %halves = add <4 x i32> %b, %high
  %lane0 = extractelement <4 x i32> %halves, i64 0
  %lane1 = extractelement <4 x i32> %halves, i64 1
  %second = add i32 %lane0, %lane1
  %all = add nsw i32 %some, %second
  ret i32 %all
}

; CHECK-LABEL: @after_the_loop(
define i32 @after_the_loop(ptr %rows, i64 %n) {
  ; CHECK: phi <4 x i32>
  ; CHECK-NOT: @llvm.vector.reduce.xor
  ; CHECK: exit:
  ; CHECK: @llvm.vector.reduce.xor
entry:
  br label %loop

loop:
  %y = phi i64 [ 0, %entry ], [ %y.next, %loop ]
  %bits = phi i32 [ 5, %entry ], [ %bits.next, %loop ]
  %at = getelementptr <4 x i32>, ptr %rows, i64 %y
  %row = load <4 x i32>, ptr %at
  %folded = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %row)
  %bits.next = xor i32 %bits, %folded
  %y.next = add i64 %y, 1
  %done = icmp eq i64 %y.next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %bits.next
}
