; A negation sinks where that is free, and the wrap flags on its way go.

; CHECK-LABEL: @difference(
define i32 @difference(i32 %a, i32 %b) {
  ; CHECK-NEXT: sub i32 %b, %a
  ; CHECK-NEXT: ret
  %value = sub nuw nsw i32 %a, %b
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @sum_with_constant(
define i32 @sum_with_constant(i32 %a) {
  ; CHECK-NEXT: sub i32 -5, %a
  ; CHECK-NEXT: ret
  %value = add nsw i32 %a, 5
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @product(
define i32 @product(i32 %a) {
  ; CHECK-NEXT: mul i32 %a, -7
  ; CHECK-NEXT: ret
  %value = mul nsw i32 %a, 7
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @left_shift(
define i32 @left_shift(i32 %a, i32 %b, i32 %by) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub i32 %b, %a
  ; CHECK-NEXT: shl i32 [[GAP]], %by
  ; CHECK-NEXT: ret
  %gap = sub i32 %a, %b
  %value = shl nsw i32 %gap, %by
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @sign_bit(
define i32 @sign_bit(i32 %a) {
  ; CHECK-NEXT: ashr i32 %a, 31
  ; CHECK-NEXT: ret
  %value = lshr i32 %a, 31
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @not(
define i32 @not(i32 %a) {
  ; CHECK-NEXT: add i32 %a, 1
  ; CHECK-NEXT: ret
  %value = xor i32 %a, -1
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @xor(
define i32 @xor(i32 %a) {
  ; CHECK-NEXT: [[BITS:%.*]] = xor i32 %a, -13
  ; CHECK-NEXT: add i32 [[BITS]], 1
  ; CHECK-NEXT: ret
  %value = xor i32 %a, 12
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @disjoint_or(
define i32 @disjoint_or(i32 %a) {
  ; CHECK-NEXT: sub i32 -3, %a
  ; CHECK-NEXT: ret
  %value = or disjoint i32 %a, 3
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @boolean(
define i32 @boolean(i1 %test) {
  ; CHECK-NEXT: sext i1 %test to i32
  ; CHECK-NEXT: ret
  %value = zext i1 %test to i32
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @truncation(
define i32 @truncation(i64 %a, i64 %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub i64 %b, %a
  ; CHECK-NEXT: trunc i64 [[GAP]] to i32
  ; CHECK-NEXT: ret
  %gap = sub i64 %a, %b
  %value = trunc nsw i64 %gap to i32
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @quotient(
define i32 @quotient(i32 %a) {
  ; CHECK-NEXT: sdiv i32 %a, -10
  ; CHECK-NEXT: ret
  %value = sdiv i32 %a, 10
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @frozen(
define i32 @frozen(i32 %a, i32 %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub i32 %b, %a
  ; CHECK-NEXT: freeze i32 [[GAP]]
  ; CHECK-NEXT: ret
  %gap = sub i32 %a, %b
  %value = freeze i32 %gap
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @choice(
define i32 @choice(i1 %test, i32 %a, i32 %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub i32 %b, %a
  ; CHECK-NEXT: select i1 %test, i32 [[GAP]], i32 -4
  ; CHECK-NEXT: ret
  %gap = sub i32 %a, %b
  %value = select i1 %test, i32 %gap, i32 4
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @join(
define i32 @join(i1 %test, i32 %a, i32 %b) {
  ; CHECK: [[GAP:%.*]] = sub i32 %b, %a
  ; CHECK: phi i32 [ [[GAP]], %then ], [ -4, %entry ]
  ; CHECK-NEXT: ret
entry:
  br i1 %test, label %then, label %after
then:
  %gap = sub i32 %a, %b
  br label %after
after:
  %value = phi i32 [ %gap, %then ], [ 4, %entry ]
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @shuffle(
define <4 x i32> @shuffle(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub <4 x i32> %b, %a
  ; CHECK-NEXT: shufflevector <4 x i32> [[GAP]]
  ; CHECK-NEXT: ret
  %gap = sub <4 x i32> %a, %b
  %value = shufflevector <4 x i32> %gap, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %minus = sub <4 x i32> zeroinitializer, %value
  ret <4 x i32> %minus
}

; CHECK-LABEL: @insert(
define <2 x i32> @insert(i32 %a, i32 %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub i32 %b, %a
  ; CHECK-NEXT: insertelement <2 x i32> <i32 poison, i32 -6>, i32 [[GAP]]
  ; CHECK-NEXT: ret
  %gap = sub i32 %a, %b
  %value = insertelement <2 x i32> <i32 poison, i32 6>, i32 %gap, i32 0
  %minus = sub <2 x i32> zeroinitializer, %value
  ret <2 x i32> %minus
}

; CHECK-LABEL: @extract(
define i32 @extract(<4 x i32> %a, <4 x i32> %b) {
  ; CHECK-NEXT: [[GAP:%.*]] = sub <4 x i32> %b, %a
  ; CHECK-NEXT: extractelement <4 x i32> [[GAP]]
  ; CHECK-NEXT: ret
  %gap = sub <4 x i32> %a, %b
  %value = extractelement <4 x i32> %gap, i32 2
  %minus = sub i32 0, %value
  ret i32 %minus
}

; CHECK-LABEL: @flags_that_hold(
define i32 @flags_that_hold(i32 %a, i32 %b) {
  ; CHECK-NEXT: sub nsw i32 %b, %a
  ; CHECK-NEXT: ret
  %value = sub nsw i32 %a, %b
  %minus = sub nsw i32 0, %value
  ret i32 %minus
}
