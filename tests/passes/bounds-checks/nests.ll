; Checks that one guard replaces, and checks that must stay.

; The range is worked out in 128 bits, and only the copy for a failed guard has the check.
; CHECK-LABEL: @affine_index(
define i32 @affine_index(ptr %a, ptr %order, i64 %n, i64 %size) {
  ; CHECK: mul{{.*}} i128
  ; CHECK: br i1 %fits.{{[a-z]+}}, label
  ; CHECK-NOT: br i1 %fits,
  ; CHECK: store i32 0, ptr %to,
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %rows.end ]
  %row = mul i64 %r, %n
  br label %columns
columns:
  %c = phi i64 [ 0, %rows ], [ %c.next, %inside ]
  %at = add i64 %row, %c
  %fits = icmp ult i64 %at, %size
  br i1 %fits, label %inside, label %fail
inside:
  %to = getelementptr inbounds i32, ptr %a, i64 %at
  store i32 0, ptr %to
  %c.next = add i64 %c, 1
  %c.ends = icmp eq i64 %c.next, %n
  br i1 %c.ends, label %rows.end, label %columns
rows.end:
  %r.next = add i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %done, label %rows
fail:
  ret i32 1
done:
  ret i32 0
}

; No guard can know what the index will be.
; CHECK-LABEL: @loaded_index(
define i32 @loaded_index(ptr %a, ptr %order, i64 %n, i64 %size) {
  ; CHECK-NOT: i128
  ; CHECK: br i1 %fits
  ; CHECK-NOT: store i32 0, ptr %to.
  ; CHECK: ret i32
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %rows.end ]
  %row = mul i64 %r, %n
  br label %columns
columns:
  %c = phi i64 [ 0, %rows ], [ %c.next, %inside ]
  %from = getelementptr inbounds i64, ptr %order, i64 %c
  %at = load i64, ptr %from
  %fits = icmp ult i64 %at, %size
  br i1 %fits, label %inside, label %fail
inside:
  %to = getelementptr inbounds i32, ptr %a, i64 %at
  store i32 0, ptr %to
  %c.next = add i64 %c, 1
  %c.ends = icmp eq i64 %c.next, %n
  br i1 %c.ends, label %rows.end, label %columns
rows.end:
  %r.next = add i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %done, label %rows
fail:
  ret i32 1
done:
  ret i32 0
}

; The ends of the range of a counter say nothing about its square, which may wrap.
; CHECK-LABEL: @squared_index(
define i32 @squared_index(ptr %a, ptr %order, i64 %n, i64 %size) {
  ; CHECK-NOT: i128
  ; CHECK: br i1 %fits
  ; CHECK-NOT: store i32 0, ptr %to.
  ; CHECK: ret i32
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %rows.end ]
  %row = mul i64 %r, %n
  br label %columns
columns:
  %c = phi i64 [ 0, %rows ], [ %c.next, %inside ]
  %at = mul i64 %c, %c
  %fits = icmp ult i64 %at, %size
  br i1 %fits, label %inside, label %fail
inside:
  %to = getelementptr inbounds i32, ptr %a, i64 %at
  store i32 0, ptr %to
  %c.next = add i64 %c, 1
  %c.ends = icmp eq i64 %c.next, %n
  br i1 %c.ends, label %rows.end, label %columns
rows.end:
  %r.next = add i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %done, label %rows
fail:
  ret i32 1
done:
  ret i32 0
}
