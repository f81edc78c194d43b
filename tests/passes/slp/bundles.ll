; Lanes that are spelled differently.

; CHECK-LABEL: @add_and_subtract(
define void @add_and_subtract(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-DAG: fsub <4 x float>
  ; CHECK-DAG: fadd <4 x float>
  ; CHECK: shufflevector {{.*}} <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ; CHECK: store <4 x float>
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
  %r0 = fsub float %a0, %b0
  store float %r0, ptr %out
  %r1 = fadd float %a1, %b1
  %out1 = getelementptr float, ptr %out, i64 1
  store float %r1, ptr %out1
  %r2 = fsub float %a2, %b2
  %out2 = getelementptr float, ptr %out, i64 2
  store float %r2, ptr %out2
  %r3 = fadd float %a3, %b3
  %out3 = getelementptr float, ptr %out, i64 3
  store float %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @two_predicates(
define void @two_predicates(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-DAG: icmp eq <4 x i32>
  ; CHECK-DAG: icmp slt <4 x i32>
  ; CHECK: select <4 x i1>
  ; CHECK: store <4 x i32>
  %a0 = load i32, ptr %a
  %a1.at = getelementptr i32, ptr %a, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %a, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %a, i64 3
  %a3 = load i32, ptr %a3.at
  %b0 = load i32, ptr %b
  %b1.at = getelementptr i32, ptr %b, i64 1
  %b1 = load i32, ptr %b1.at
  %b2.at = getelementptr i32, ptr %b, i64 2
  %b2 = load i32, ptr %b2.at
  %b3.at = getelementptr i32, ptr %b, i64 3
  %b3 = load i32, ptr %b3.at
  %t0 = icmp eq i32 %a0, %b0
  %r0 = select i1 %t0, i32 %a0, i32 7
  store i32 %r0, ptr %out
  %t1 = icmp slt i32 %a1, %b1
  %r1 = select i1 %t1, i32 %a1, i32 7
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %out1
  %t2 = icmp eq i32 %a2, %b2
  %r2 = select i1 %t2, i32 %a2, i32 7
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %t3 = icmp slt i32 %a3, %b3
  %r3 = select i1 %t3, i32 %a3, i32 7
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  ret void
}

; Only the loads behind the products tell which operand is which.
; CHECK-LABEL: @swapped_operands(
define void @swapped_operands(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-NOT: shufflevector
  ; CHECK: store <4 x i32>
  %a0 = load i32, ptr %a
  %a1.at = getelementptr i32, ptr %a, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %a, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %a, i64 3
  %a3 = load i32, ptr %a3.at
  %b0 = load i32, ptr %b
  %b1.at = getelementptr i32, ptr %b, i64 1
  %b1 = load i32, ptr %b1.at
  %b2.at = getelementptr i32, ptr %b, i64 2
  %b2 = load i32, ptr %b2.at
  %b3.at = getelementptr i32, ptr %b, i64 3
  %b3 = load i32, ptr %b3.at
  %p0 = mul i32 %a0, %a0
  %q0 = mul i32 %b0, %b0
  %r0 = xor i32 %p0, %q0
  store i32 %r0, ptr %out
  %p1 = mul i32 %a1, %a1
  %q1 = mul i32 %b1, %b1
  %r1 = xor i32 %q1, %p1
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %out1
  %p2 = mul i32 %a2, %a2
  %q2 = mul i32 %b2, %b2
  %r2 = xor i32 %p2, %q2
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %p3 = mul i32 %a3, %a3
  %q3 = mul i32 %b3, %b3
  %r3 = xor i32 %q3, %p3
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @common_form(
define void @common_form(ptr noalias %out, ptr %a) {
  ; CHECK: mul <4 x i32> {{%.*}}, <i32 3, i32 2, i32 -1, i32 1>
  ; CHECK: store <4 x i32>
  %a0 = load i32, ptr %a
  %a1.at = getelementptr i32, ptr %a, i64 1
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %a, i64 2
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %a, i64 3
  %a3 = load i32, ptr %a3.at
  %m0 = mul nsw i32 %a0, 3
  %r0 = xor i32 %m0, 1
  store i32 %r0, ptr %out
  %m1 = shl nsw i32 %a1, 1
  %r1 = xor i32 %m1, 2
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %out1
  %m2 = sub nsw i32 0, %a2
  %r2 = xor i32 %m2, 3
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %r3 = xor i32 %a3, 4
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @calls(
define void @calls(ptr noalias %out, ptr %a) {
  ; CHECK: call <2 x double> @llvm.sqrt.v2f64
  %a0 = load double, ptr %a
  %a1.at = getelementptr double, ptr %a, i64 1
  %a1 = load double, ptr %a1.at
  %r0 = call double @llvm.sqrt(double %a0)
  store double %r0, ptr %out
  %r1 = call double @llvm.sqrt(double %a1)
  %out1 = getelementptr double, ptr %out, i64 1
  store double %r1, ptr %out1
  ret void
}

; CHECK-LABEL: @narrowing(
define void @narrowing(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK-NOT: i32>
  ; CHECK: add <4 x i8>
  %a0 = load i8, ptr %a
  %a1.at = getelementptr i8, ptr %a, i64 1
  %a1 = load i8, ptr %a1.at
  %a2.at = getelementptr i8, ptr %a, i64 2
  %a2 = load i8, ptr %a2.at
  %a3.at = getelementptr i8, ptr %a, i64 3
  %a3 = load i8, ptr %a3.at
  %b0 = load i8, ptr %b
  %b1.at = getelementptr i8, ptr %b, i64 1
  %b1 = load i8, ptr %b1.at
  %b2.at = getelementptr i8, ptr %b, i64 2
  %b2 = load i8, ptr %b2.at
  %b3.at = getelementptr i8, ptr %b, i64 3
  %b3 = load i8, ptr %b3.at
  %x0 = zext i8 %a0 to i32
  %y0 = zext i8 %b0 to i32
  %s0 = add i32 %x0, %y0
  %r0 = trunc i32 %s0 to i8
  store i8 %r0, ptr %out
  %x1 = zext i8 %a1 to i32
  %y1 = zext i8 %b1 to i32
  %s1 = add i32 %x1, %y1
  %r1 = trunc i32 %s1 to i8
  %out1 = getelementptr i8, ptr %out, i64 1
  store i8 %r1, ptr %out1
  %x2 = zext i8 %a2 to i32
  %y2 = zext i8 %b2 to i32
  %s2 = add i32 %x2, %y2
  %r2 = trunc i32 %s2 to i8
  %out2 = getelementptr i8, ptr %out, i64 2
  store i8 %r2, ptr %out2
  %x3 = zext i8 %a3 to i32
  %y3 = zext i8 %b3 to i32
  %s3 = add i32 %x3, %y3
  %r3 = trunc i32 %s3 to i8
  %out3 = getelementptr i8, ptr %out, i64 3
  store i8 %r3, ptr %out3
  ret void
}

; CHECK-LABEL: @pairwise_multiply_add(
define void @pairwise_multiply_add(ptr noalias %out, ptr %a, ptr %b) {
  ; CHECK: @llvm.x86.sse2.pmadd.wd
  %a0 = load i16, ptr %a
  %a1.at = getelementptr i16, ptr %a, i64 1
  %a1 = load i16, ptr %a1.at
  %a2.at = getelementptr i16, ptr %a, i64 2
  %a2 = load i16, ptr %a2.at
  %a3.at = getelementptr i16, ptr %a, i64 3
  %a3 = load i16, ptr %a3.at
  %a4.at = getelementptr i16, ptr %a, i64 4
  %a4 = load i16, ptr %a4.at
  %a5.at = getelementptr i16, ptr %a, i64 5
  %a5 = load i16, ptr %a5.at
  %a6.at = getelementptr i16, ptr %a, i64 6
  %a6 = load i16, ptr %a6.at
  %a7.at = getelementptr i16, ptr %a, i64 7
  %a7 = load i16, ptr %a7.at
  %b0 = load i16, ptr %b
  %b1.at = getelementptr i16, ptr %b, i64 1
  %b1 = load i16, ptr %b1.at
  %b2.at = getelementptr i16, ptr %b, i64 2
  %b2 = load i16, ptr %b2.at
  %b3.at = getelementptr i16, ptr %b, i64 3
  %b3 = load i16, ptr %b3.at
  %b4.at = getelementptr i16, ptr %b, i64 4
  %b4 = load i16, ptr %b4.at
  %b5.at = getelementptr i16, ptr %b, i64 5
  %b5 = load i16, ptr %b5.at
  %b6.at = getelementptr i16, ptr %b, i64 6
  %b6 = load i16, ptr %b6.at
  %b7.at = getelementptr i16, ptr %b, i64 7
  %b7 = load i16, ptr %b7.at
  %x0 = sext i16 %a0 to i32
  %y0 = sext i16 %b0 to i32
  %p0 = mul i32 %x0, %y0
  %x1 = sext i16 %a1 to i32
  %y1 = sext i16 %b1 to i32
  %p1 = mul i32 %x1, %y1
  %r0 = add i32 %p0, %p1
  store i32 %r0, ptr %out
  %x2 = sext i16 %a2 to i32
  %y2 = sext i16 %b2 to i32
  %p2 = mul i32 %x2, %y2
  %x3 = sext i16 %a3 to i32
  %y3 = sext i16 %b3 to i32
  %p3 = mul i32 %x3, %y3
  %r1 = add i32 %p2, %p3
  %out1 = getelementptr i32, ptr %out, i64 1
  store i32 %r1, ptr %out1
  %x4 = sext i16 %a4 to i32
  %y4 = sext i16 %b4 to i32
  %p4 = mul i32 %x4, %y4
  %x5 = sext i16 %a5 to i32
  %y5 = sext i16 %b5 to i32
  %p5 = mul i32 %x5, %y5
  %r2 = add i32 %p4, %p5
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %x6 = sext i16 %a6 to i32
  %y6 = sext i16 %b6 to i32
  %p6 = mul i32 %x6, %y6
  %x7 = sext i16 %a7 to i32
  %y7 = sext i16 %b7 to i32
  %p7 = mul i32 %x7, %y7
  %r3 = add i32 %p6, %p7
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  ret void
}
