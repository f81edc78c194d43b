; CHECK-LABEL: @packed_loop(
define <4 x i32> @packed_loop(ptr %image, i64 %pitch) {
  ; CHECK-NOT: phi ptr
  ; CHECK: mul i64 %pitch, 2
  ; CHECK: [[THREE:%.*]] = mul i64 %pitch, 3
  ; CHECK: getelementptr i8, ptr %image, i64 [[THREE]]
  ; CHECK: ret
entry:
  br label %loop

loop:
  %y = phi i32 [ 0, %entry ], [ %y.next, %loop ]
  %row = phi ptr [ %image, %entry ], [ %row.next, %loop ]
  %sum = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum.next, %loop ]
  %value = load <4 x i32>, ptr %row
  %sum.next = add <4 x i32> %sum, %value
  %row.next = getelementptr inbounds i8, ptr %row, i64 %pitch
  %y.next = add i32 %y, 1
  %done = icmp eq i32 %y.next, 4
  br i1 %done, label %exit, label %loop, !llvm.loop !0

exit:
  ret <4 x i32> %sum.next
}

; CHECK-LABEL: @start_joins_last(
define <4 x i32> @start_joins_last(<4 x i32> %start, <4 x i32> %a, <4 x i32> %b, <4 x i32> %c, <4 x i32> %d) {
  ; CHECK: [[AB:%.*]] = add <4 x i32> %a, %b
  ; CHECK: [[CD:%.*]] = add <4 x i32> %c, %d
  ; CHECK: [[ALL:%.*]] = add <4 x i32> [[AB]], [[CD]]
  ; CHECK: add <4 x i32> %start, [[ALL]]
  %1 = add nsw <4 x i32> %start, %a
  %2 = add nsw <4 x i32> %b, %1
  %3 = add nsw <4 x i32> %2, %c
  %4 = add nsw <4 x i32> %3, %d
  ret <4 x i32> %4
}

!0 = distinct !{!0, !1}
!1 = !{!"lanewise.packed", i32 1}
