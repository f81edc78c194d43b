; The loop vectorizer alone, on loops as LLVM's canonical passes leave them.

; CHECK-LABEL: @sum(
define i32 @sum(ptr %x, i64 %n) {
  ; CHECK: add <8 x i32>
  ; CHECK: !llvm.loop
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i32, ptr %x, i64 %i
  %term = load i32, ptr %at
  %more = add i32 %sum, %term
  %next = add nuw i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret i32 %more
}

; CHECK-LABEL: @search(
define ptr @search(ptr %text) {
  ; CHECK: load volatile <32 x i8>
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %letter = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %ends = icmp eq i8 %letter, 10
  br i1 %ends, label %done, label %loop
done:
  ret ptr %at
}

; CHECK-LABEL: @no_reading_ahead_under_a_checker(
define ptr @no_reading_ahead_under_a_checker(ptr %text) sanitize_address {
  ; CHECK-NOT: x i8>
  ; CHECK: ret
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %letter = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %ends = icmp eq i8 %letter, 10
  br i1 %ends, label %done, label %loop
done:
  ret ptr %at
}

; CHECK-LABEL: @ordered_sum_stays(
define float @ordered_sum_stays(ptr %x, i64 %n) {
  ; CHECK-NOT: x float>
  ; CHECK: ret
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds float, ptr %x, i64 %i
  %term = load float, ptr %at
  %more = fadd float %sum, %term
  %next = add nuw i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret float %more
}
