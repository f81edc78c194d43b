; A row's last result stays in a variable, unless another store may change it.

; CHECK-LABEL: @decay(
define void @decay(ptr %y, i64 %n) {
  ; CHECK: %carried = phi float [ {{.*}}, %rows ], [ %half, %loop ]
  ; CHECK-NOT: load
  ; CHECK: fmul float %carried
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %row.done ]
  %row = getelementptr [100 x float], ptr %y, i64 %r
  br label %loop
loop:
  %c = phi i64 [ 1, %rows ], [ %c.next, %loop ]
  %at = getelementptr float, ptr %row, i64 %c
  %left.at = getelementptr float, ptr %at, i64 -1
  %left = load float, ptr %left.at
  %half = fmul float %left, 0.5
  store float %half, ptr %at
  %c.next = add i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %row.done, label %loop
row.done:
  %r.next = add i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %done, label %rows
done:
  ret void
}

; CHECK-LABEL: @may_be_overwritten(
define void @may_be_overwritten(ptr %y, ptr %other, i64 %n) {
  ; CHECK-NOT: phi float
  ; CHECK: %left = load float
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %row.done ]
  %row = getelementptr [100 x float], ptr %y, i64 %r
  br label %loop
loop:
  %c = phi i64 [ 1, %rows ], [ %c.next, %loop ]
  %at = getelementptr float, ptr %row, i64 %c
  %left.at = getelementptr float, ptr %at, i64 -1
  %left = load float, ptr %left.at
  %half = fmul float %left, 0.5
  store float %half, ptr %at
  store float 0.0, ptr %other
  %c.next = add i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %row.done, label %loop
row.done:
  %r.next = add i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %done, label %rows
done:
  ret void
}
