; The calls in a loop are marked for the inliner, unless one with an effect would stay.

declare void @unknown(ptr)

define void @inner(ptr %at) {
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: define void @outer(
define void @outer(ptr %at) {
  ; CHECK: call void @inner(ptr %at) [[ALWAYS:#[0-9]+]]
  call void @inner(ptr %at)
  ret void
}

define void @kept(ptr %at) noinline {
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @calls_in_turn(
define void @calls_in_turn(ptr %x, i64 %n) {
  ; CHECK: call void @outer(ptr %at) [[ALWAYS]]
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  call void @outer(ptr %at)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @an_effect_stays(
define void @an_effect_stays(ptr %x, i64 %n) {
  ; CHECK: call void @inner(ptr %at){{$}}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  call void @inner(ptr %at)
  call void @unknown(ptr %at)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @noinline(
define void @noinline(ptr %x, i64 %n) {
  ; CHECK: call void @kept(ptr %at){{$}}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %x, i64 %i
  call void @kept(ptr %at)
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: @no_loop(
define void @no_loop(ptr %at) {
  ; CHECK: call void @inner(ptr %at){{$}}
  call void @inner(ptr %at)
  ret void
}

; CHECK: attributes [[ALWAYS]] = { alwaysinline }
