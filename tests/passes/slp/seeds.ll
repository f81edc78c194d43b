; Where a pack graph starts.

; CHECK-LABEL: @stores(
define void @stores(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK: [[R:%.*]] = fmul <4 x float>
  ; CHECK: store <4 x float> [[R]]
  ; CHECK-NOT: store
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %b0 = load float, ptr %b
  %b1.at = getelementptr float, ptr %b, i64 1
  %b1 = load float, ptr %b1.at
  %b2.at = getelementptr float, ptr %b, i64 2
  %b2 = load float, ptr %b2.at
  %b3.at = getelementptr float, ptr %b, i64 3
  %b3 = load float, ptr %b3.at
  %r0 = fmul float %a0, %b0
  store float %r0, ptr %out
  %r1 = fmul float %a1, %b1
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %r2 = fmul float %a2, %b2
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %r3 = fmul float %a3, %b3
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @reduction(
define i32 @reduction(ptr %a) {
  ; CHECK: mul <8 x i32>
  ; CHECK-NOT: mul i32
  ; CHECK: ret
  %a0 = load i32, ptr %a
  %a1.at = getelementptr i32, ptr %a, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %a, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %a, i64 3
  %a3 = load i32, ptr %a3.at
  %a4.at = getelementptr i32, ptr %a, i64 4
  %a4 = load i32, ptr %a4.at
  %a5.at = getelementptr i32, ptr %a, i64 5
  %a5 = load i32, ptr %a5.at
  %a6.at = getelementptr i32, ptr %a, i64 6
  %a6 = load i32, ptr %a6.at
  %a7.at = getelementptr i32, ptr %a, i64 7
  %a7 = load i32, ptr %a7.at
  %r0 = mul i32 %a0, %a0
  %p1 = mul i32 %a1, %a1
  %r1 = add i32 %r0, %p1
  %p2 = mul i32 %a2, %a2
  %r2 = add i32 %r1, %p2
  %p3 = mul i32 %a3, %a3
  %r3 = add i32 %r2, %p3
  %p4 = mul i32 %a4, %a4
  %r4 = add i32 %r3, %p4
  %p5 = mul i32 %a5, %a5
  %r5 = add i32 %r4, %p5
  %p6 = mul i32 %a6, %a6
  %r6 = add i32 %r5, %p6
  %p7 = mul i32 %a7, %a7
  %r7 = add i32 %r6, %p7
  ret i32 %r7
}

; CHECK-LABEL: @ordered_sum_stays(
define float @ordered_sum_stays(ptr %a) {
  ; CHECK-NOT: x float>
  ; CHECK: ret
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %r1 = fadd float %a0, %a1
  %r2 = fadd float %r1, %a2
  %r3 = fadd float %r2, %a3
  ret float %r3
}

; CHECK-LABEL: @inserts(
define <4 x float> @inserts(ptr %a) {
  ; CHECK: [[R:%.*]] = fdiv <4 x float>
  ; CHECK-NEXT: ret <4 x float> [[R]]
  %a0 = load float, ptr %a
  %a1.at = getelementptr float, ptr %a, i64 1
  %a1 = load float, ptr %a1.at
  %a2.at = getelementptr float, ptr %a, i64 2
  %a2 = load float, ptr %a2.at
  %a3.at = getelementptr float, ptr %a, i64 3
  %a3 = load float, ptr %a3.at
  %q0 = fdiv float 1.0, %a0
  %r0 = insertelement <4 x float> poison, float %q0, i32 0
  %q1 = fdiv float 1.0, %a1
  %r1 = insertelement <4 x float> %r0, float %q1, i32 1
  %q2 = fdiv float 1.0, %a2
  %r2 = insertelement <4 x float> %r1, float %q2, i32 2
  %q3 = fdiv float 1.0, %a3
  %r3 = insertelement <4 x float> %r2, float %q3, i32 3
  ret <4 x float> %r3
}

; CHECK-LABEL: @phis(
define double @phis(double %a, double %b, i64 %n) {
  ; CHECK: phi <2 x double>
  ; CHECK: fdiv <2 x double>
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi double [ %a, %entry ], [ %x.next, %loop ]
  %y = phi double [ %b, %entry ], [ %y.next, %loop ]
  %x.more = fadd double %x, 1.0
  %y.more = fadd double %y, 2.0
  %x.next = fdiv double 3.0, %x.more
  %y.next = fdiv double 5.0, %y.more
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop
done:
  %result = fsub double %x.next, %y.next
  ret double %result
}
