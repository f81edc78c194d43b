; A loop's copy of a few fields becomes loads and stores, and a long one stays a call.

; CHECK-LABEL: @three_fields(
define void @three_fields(ptr %to, ptr %from, i64 %n) {
  ; CHECK-COUNT-3: load i32
  ; CHECK-COUNT-3: store i32
  ; CHECK-NOT: @llvm.memcpy
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr [12 x i8], ptr %from, i64 %i
  %target = getelementptr [12 x i8], ptr %to, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %target, ptr align 4 %source, i64 12, i1 false)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @many_fields(
define void @many_fields(ptr %to, ptr %from, i64 %n) {
  ; CHECK-NOT: load
  ; CHECK: call void @llvm.memcpy
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr [72 x i8], ptr %from, i64 %i
  %target = getelementptr [72 x i8], ptr %to, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %target, ptr align 4 %source, i64 72, i1 false)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}
