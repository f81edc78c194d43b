; A counter that stands still in the last iteration goes up by one in all the others.

; CHECK-LABEL: @inclusive_range(
define void @inclusive_range(ptr %x, i64 %n) {
  ; CHECK: %i = phi i64 [ 0, %entry ], [ [[NEXT:%[0-9]+]], %loop ]
  ; CHECK: [[STEP:%[0-9]+]] = select i1 false, i64 0, i64 1
  ; CHECK: [[NEXT]] = add i64 %i, [[STEP]]
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %x, i64 %i
  store i8 0, ptr %at
  %last = icmp uge i64 %i, %n
  %step = select i1 %last, i64 0, i64 1
  %next = add i64 %i, %step
  br i1 %last, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @another_test_ends_it(
define void @another_test_ends_it(ptr %x, i64 %n, i64 %m) {
  ; CHECK: %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ; CHECK-NOT: select i1 false
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %x, i64 %i
  store i8 0, ptr %at
  %slows = icmp uge i64 %i, %m
  %step = select i1 %slows, i64 1, i64 2
  %next = add i64 %i, %step
  %last = icmp uge i64 %i, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}
