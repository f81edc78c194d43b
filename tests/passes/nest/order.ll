; Nests that are reordered, and nests that must keep their order.

; for c, for r: b[r][c] = a[r][c]
; CHECK-LABEL: @interchanged(
define void @interchanged(ptr noalias %a, ptr noalias %b) {
  ; CHECK: [[ROW:%.+]] = phi i64 [ 0, %nest ]
  ; CHECK: [[COLUMN:%.+]] = phi i64 [ 0,
  ; CHECK-DAG: mul i64 [[ROW]], 400
  ; CHECK-DAG: getelementptr i32, ptr %a, i64 [[COLUMN]]
  ; CHECK: load i32, {{.*}}!alias.scope
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %columns.end ]
  br label %rows
rows:
  %r = phi i64 [ 0, %columns ], [ %r.next, %rows ]
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %r, i64 %c
  %to = getelementptr inbounds [100 x i32], ptr %b, i64 %r, i64 %c
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %r.next = add nuw nsw i64 %r, 1
  %r.ends = icmp eq i64 %r.next, 100
  br i1 %r.ends, label %columns.end, label %rows
columns.end:
  %c.next = add nuw nsw i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %done, label %columns
done:
  ret void
}

; The same for arrays that may overlap, of any size. The source stays behind the guard, and
; a scalar copy of it takes tiny sizes.
; CHECK-LABEL: @guarded(
define void @guarded(ptr %a, ptr %b, i64 %n) {
  ; CHECK: llvm.allow.runtime.check
  ; CHECK: icmp ult i64 {{%.+}}, 100
  ; CHECK: columns.copy{{[0-9]+}}:
  ; CHECK: icmp sle
  ; CHECK: br i1 {{%.+}}, label %nest, label %columns
  ; CHECK: nest:
  ; CHECK: store i32 {{.*}}!alias.scope
  ; CHECK: columns:
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %columns.end ]
  br label %rows
rows:
  %r = phi i64 [ 0, %columns ], [ %r.next, %rows ]
  %row = mul nsw i64 %r, %n
  %at = add nsw i64 %row, %c
  %from = getelementptr inbounds i32, ptr %a, i64 %at
  %to = getelementptr inbounds i32, ptr %b, i64 %at
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %r.next = add nuw nsw i64 %r, 1
  %r.ends = icmp eq i64 %r.next, %n
  br i1 %r.ends, label %columns.end, label %rows
columns.end:
  %c.next = add nuw nsw i64 %c, 1
  %c.ends = icmp eq i64 %c.next, %n
  br i1 %c.ends, label %done, label %columns
done:
  ret void
}

; for c, for r: a[r][c + 1] = a[r + 1][c], whose dependence would point backwards
; CHECK-LABEL: @against_the_diagonal(
define void @against_the_diagonal(ptr %a) {
  ; CHECK-NOT: !alias.scope
  ; CHECK: ret void
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %columns.end ]
  %c.next = add nuw nsw i64 %c, 1
  br label %rows
rows:
  %r = phi i64 [ 0, %columns ], [ %r.next, %rows ]
  %r.next = add nuw nsw i64 %r, 1
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %r.next, i64 %c
  %to = getelementptr inbounds [100 x i32], ptr %a, i64 %r, i64 %c.next
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %r.ends = icmp eq i64 %r.next, 99
  br i1 %r.ends, label %columns.end, label %rows
columns.end:
  %c.ends = icmp eq i64 %c.next, 99
  br i1 %c.ends, label %done, label %columns
done:
  ret void
}

; Rows of 100 elements at a pitch of 50: an element is stored twice, and the later value must stay.
; CHECK-LABEL: @rows_that_overlap(
define void @rows_that_overlap(ptr noalias %a, ptr noalias %b) {
  ; CHECK-NOT: !alias.scope
  ; CHECK: ret void
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %columns.end ]
  br label %rows
rows:
  %r = phi i64 [ 0, %columns ], [ %r.next, %rows ]
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %r, i64 %c
  %to = getelementptr inbounds [50 x i32], ptr %b, i64 %r, i64 %c
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %r.next = add nuw nsw i64 %r, 1
  %r.ends = icmp eq i64 %r.next, 100
  br i1 %r.ends, label %columns.end, label %rows
columns.end:
  %c.next = add nuw nsw i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %done, label %columns
done:
  ret void
}

; CHECK-LABEL: @volatile_store(
define void @volatile_store(ptr %b) {
  ; CHECK-NOT: !alias.scope
  ; CHECK: ret void
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %columns.end ]
  br label %rows
rows:
  %r = phi i64 [ 0, %columns ], [ %r.next, %rows ]
  %to = getelementptr inbounds [100 x i32], ptr %b, i64 %r, i64 %c
  store volatile i32 1, ptr %to
  %r.next = add nuw nsw i64 %r, 1
  %r.ends = icmp eq i64 %r.next, 100
  br i1 %r.ends, label %columns.end, label %rows
columns.end:
  %c.next = add nuw nsw i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %done, label %columns
done:
  ret void
}

; for r, for c: sums[c] += a[r][c]. Both orders have unit strides, so their prices are to decide.
; CHECK-LABEL: @priced(
define void @priced(ptr noalias %a, ptr noalias %sums) {
  ; CHECK: [[UNDECIDED:%.+]] = call i1 @llvm.allow.runtime.check
  ; CHECK: br i1 [[UNDECIDED]]
  ; CHECK: columns.copy:
  ; CHECK: [[SUM:%.+]] = phi i32
  ; CHECK: add i32 [[SUM]],
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %rows.end ]
  br label %columns
columns:
  %c = phi i64 [ 0, %rows ], [ %c.next, %columns ]
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %r, i64 %c
  %to = getelementptr inbounds i32, ptr %sums, i64 %c
  %term = load i32, ptr %from
  %sum = load i32, ptr %to
  %more = add i32 %sum, %term
  store i32 %more, ptr %to
  %c.next = add nuw nsw i64 %c, 1
  %c.ends = icmp eq i64 %c.next, 100
  br i1 %c.ends, label %rows.end, label %columns
rows.end:
  %r.next = add nuw nsw i64 %r, 1
  %r.ends = icmp eq i64 %r.next, 100
  br i1 %r.ends, label %done, label %rows
done:
  ret void
}
