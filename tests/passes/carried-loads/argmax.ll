; The element at the best index so far is carried beside that index, unless a store may change it.

; CHECK-LABEL: @argmax(
define i64 @argmax(ptr %x, i64 %n) {
  ; CHECK: %carried = phi i32
  ; CHECK-NOT: load i32, ptr %top.at
  ; CHECK: select i1 %wins, i32 %value, i32 %carried
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %index = phi i64 [ 0, %entry ], [ %chosen, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  %value = load i32, ptr %at
  %top.at = getelementptr i32, ptr %x, i64 %index
  %top = load i32, ptr %top.at
  %wins = icmp sgt i32 %value, %top
  %chosen = select i1 %wins, i64 %i, i64 %index
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret i64 %chosen
}

; CHECK-LABEL: @may_be_overwritten(
define i64 @may_be_overwritten(ptr %x, ptr %other, i64 %n) {
  ; CHECK-NOT: phi i32
  ; CHECK: %top = load i32, ptr %top.at
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %index = phi i64 [ 0, %entry ], [ %chosen, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  %value = load i32, ptr %at
  %top.at = getelementptr i32, ptr %x, i64 %index
  %top = load i32, ptr %top.at
  %wins = icmp sgt i32 %value, %top
  %chosen = select i1 %wins, i64 %i, i64 %index
  store i32 0, ptr %other
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret i64 %chosen
}
