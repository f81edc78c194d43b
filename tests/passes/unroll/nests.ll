; A short inner loop of a known length is unrolled. One that could be a vector gets both versions.

; CHECK: remark: {{.*}}priced with its short inner loops unrolled, and without
; CHECK-NOT: remark

; CHECK-LABEL: @three(
define void @three(ptr %x, i64 %n, i64 %m) {
  ; CHECK: store i64 0,
  ; CHECK: store i64 1,
  ; CHECK: store i64 2,
  ; CHECK-NOT: store
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %at = getelementptr [64 x i64], ptr %x, i64 %i, i64 %j
  store i64 %j, ptr %at
  %j.next = add i64 %j, 1
  %j.ends = icmp eq i64 %j.next, 3
  br i1 %j.ends, label %latch, label %column
latch:
  %i.next = add i64 %i, 1
  %i.ends = icmp eq i64 %i.next, %n
  br i1 %i.ends, label %done, label %row
done:
  ret void
}

; CHECK-LABEL: @eight(
define void @eight(ptr %x, i64 %n, i64 %m) {
  ; CHECK-DAG: store i64 %j,
  ; CHECK-DAG: store i64 7,
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %at = getelementptr [64 x i64], ptr %x, i64 %i, i64 %j
  store i64 %j, ptr %at
  %j.next = add i64 %j, 1
  %j.ends = icmp eq i64 %j.next, 8
  br i1 %j.ends, label %latch, label %column
latch:
  %i.next = add i64 %i, 1
  %i.ends = icmp eq i64 %i.next, %n
  br i1 %i.ends, label %done, label %row
done:
  ret void
}

; CHECK-LABEL: @long(
define void @long(ptr %x, i64 %n, i64 %m) {
  ; CHECK: store i64 %j,
  ; CHECK-NOT: store
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %at = getelementptr [64 x i64], ptr %x, i64 %i, i64 %j
  store i64 %j, ptr %at
  %j.next = add i64 %j, 1
  %j.ends = icmp eq i64 %j.next, 64
  br i1 %j.ends, label %latch, label %column
latch:
  %i.next = add i64 %i, 1
  %i.ends = icmp eq i64 %i.next, %n
  br i1 %i.ends, label %done, label %row
done:
  ret void
}

; CHECK-LABEL: @unknown(
define void @unknown(ptr %x, i64 %n, i64 %m) {
  ; CHECK: store i64 %j,
  ; CHECK-NOT: store
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %at = getelementptr [64 x i64], ptr %x, i64 %i, i64 %j
  store i64 %j, ptr %at
  %j.next = add i64 %j, 1
  %j.ends = icmp eq i64 %j.next, %m
  br i1 %j.ends, label %latch, label %column
latch:
  %i.next = add i64 %i, 1
  %i.ends = icmp eq i64 %i.next, %n
  br i1 %i.ends, label %done, label %row
done:
  ret void
}

; CHECK-LABEL: @pragma(
define void @pragma(ptr %x, i64 %n, i64 %m) {
  ; CHECK: store i64 %j,
  ; CHECK-NOT: store
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %at = getelementptr [64 x i64], ptr %x, i64 %i, i64 %j
  store i64 %j, ptr %at
  %j.next = add i64 %j, 1
  %j.ends = icmp eq i64 %j.next, 3
  br i1 %j.ends, label %latch, label %column, !llvm.loop !0
latch:
  %i.next = add i64 %i, 1
  %i.ends = icmp eq i64 %i.next, %n
  br i1 %i.ends, label %done, label %row
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
