; A small array that lives for one iteration gets constant indices, unless its address goes away.

; CHECK-LABEL: @own_array(
define void @own_array(ptr %x, i64 %n) {
  ; CHECK-NOT: %entry.at
  ; CHECK: [[VALUE:%[0-9]+]] = select
  ; CHECK: store i32 [[VALUE]], ptr %at
entry:
  %t = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %t)
  %second = getelementptr i32, ptr %t, i64 1
  store i32 5, ptr %t
  store i32 7, ptr %second
  %at = getelementptr i32, ptr %x, i64 %i
  %index = load i32, ptr %at
  %entry.at = getelementptr i32, ptr %t, i32 %index
  %value = load i32, ptr %entry.at
  store i32 %value, ptr %at
  call void @llvm.lifetime.end.p0(ptr %t)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}

declare void @look_at(ptr)

; CHECK-LABEL: @address_goes_away(
define void @address_goes_away(ptr %x, i64 %n) {
  ; CHECK-NOT: select
  ; CHECK: %value = load i32, ptr %entry.at
entry:
  %t = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %t)
  %second = getelementptr i32, ptr %t, i64 1
  store i32 5, ptr %t
  store i32 7, ptr %second
  call void @look_at(ptr %t)
  %at = getelementptr i32, ptr %x, i64 %i
  %index = load i32, ptr %at
  %entry.at = getelementptr i32, ptr %t, i32 %index
  %value = load i32, ptr %entry.at
  store i32 %value, ptr %at
  call void @llvm.lifetime.end.p0(ptr %t)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}
