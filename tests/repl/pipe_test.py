"""The REPL with a script on its standard input."""

import re
import struct
import subprocess
import unittest
from pathlib import Path

from replica import ENVIRONMENT, PROGRAM, ROOT, SAXPY, ServerTest

SUM = """float sum(int n, const float x[n])
{
  float total = 0;

  for (int i = 0; i < n; i++) total += x[i];
  return total;
}"""


class Pipe(ServerTest):
    def repl(self, *lines: str, flags: tuple[str, ...] = (), status: int = 0) -> str:
        done = subprocess.run(
            [PROGRAM, "repl", *flags],
            input="\n".join(lines).encode(),
            cwd=ROOT,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout.decode()

    def test_calls_update_variables_and_there_is_no_prompt(self) -> None:
        self.assertEqual(
            self.repl(
                SAXPY, "x = [1,2,3]", "y = zeros(3)", "saxpy(3, 2, x, y)", "saxpy(a=1, x=x, y=y)"
            ),
            "saxpy: 1 of 1 loop vectorized\n"
            "y = [2, 4, 6]  (3 of float32)\ny = [3, 6, 9]  (3 of float32)\n",
        )

    def test_arrays_are_indexed_plotted_and_saved(self) -> None:
        file = self.scratch() / "m.csv"
        lines = ["x = range(5)", "x[0]", "x[-1] = 9", "x[3:]", "m = [[1,2],[3,4]]", "m[1][0]"]
        text = self.repl(*lines, f":save m {file}", ":plot x", "x[5]", "x[1]", status=1)
        for part in "x[0] = 0", "x[3:] = [3, 9]", "m[1][0] = 3", "9 ┤", "out of range", "x[1] = 1":
            self.assertIn(part, text)
        self.assertEqual(file.read_text(), "1,2\n3,4\n")

    def test_cpp_and_static_functions(self) -> None:
        text = self.repl(
            "#include <algorithm>",
            "template <class T> T top(T a, T b) { return std::max(a, b); }",
            "static int f(int a) { return top(a, 3); }",
            "f(7)",
        )
        self.assertEqual(text, "result = 7  (int32)\n")

    def test_a_file_is_loaded_with_its_headers(self) -> None:
        folder = self.scratch()
        (folder / "own.h").write_text("#define K 6\n")
        (folder / "k.c").write_text('#include "own.h"\nint f(int a) { return K * a; }\n')
        self.assertIn("result = 42", self.repl(f":load {folder}/k.c", "f(7)"))

    def test_a_variable_that_is_passed_twice_is_one_array(self) -> None:
        body = "{ for (int i = 1; i < n; i++) b[i] = a[i - 1] + 1; }"
        lines = [
            f"void f(int n, const unsigned *a, int *b) {body}",
            f"void g(int n, const float *a, int *b) {body}",
            f"void h(int n, const int *a, int *restrict b) {body}",
            f"void text(int n, const char *a, char b[n]) {body}",
            "int same(const int *a, const int *b) { return a == b; }",
            "x = [1,0,0,0]",
            "f(4, x, x)",
            ":undo",
            "x",
            "g(4, x, x)",
            "h(4, x, x)",
            's = "axx"',
            "text(a=s, b=s)",
            "y = int32:[1]",
            "z = y",
            "once = same(y, y)",
            "apart = same(y, z)",
        ]
        for flags in (), ("--remote", self.start().url):
            output = self.repl(*lines, flags=flags, status=1)
            for part in [
                "x = [1, 2, 3, 4]",
                "x = [1,0,0,0]",
                "cannot be float32 for 'a' and int32 for 'b'",
                "'b' is restrict",
                "s = [97, 98, 99]",
                "once = 1",
                "apart = 0",
            ]:
                self.assertIn(part, output)

    def test_a_file_keeps_its_shape(self) -> None:
        header = b"{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3)}"
        file = self.scratch() / "a.npy"
        file.write_bytes(
            b"\x93NUMPY\1\0" + struct.pack(f"<H{len(header)}s6h", len(header), header, *range(6))
        )
        kernel = "int f(int n, int m, int a[n][m]) { return a[n - 1][0]; }"
        for flags in (), ("--remote", self.start().url):
            for value in "a", f"int32:@{file}":
                lines = kernel, f"a = @{file}", f"f(a={value})", f"f(3, 2, {value})"
                output = self.repl(*lines, flags=flags, status=1)
                self.assertIn("result = 3", output)
                self.assertIn("'a' has the shape [2, 3]", output)

    def test_a_file_is_read_as_the_type_of_its_use(self) -> None:
        text, raw = self.scratch() / "x.dat", self.scratch() / "x.bin"
        text.write_text("1.5 2.5\n")
        raw.write_bytes(b"\0\0\x40\x40")
        output = self.repl(
            SUM,
            "int first(const char *s) { return *s; }",
            f"x = @{text}",
            f"y = @{raw}",
            f":save {text}",
            "first(x)",
            "sum(x=x)",
            "sum(x=y)",
        )
        self.assertEqual(re.findall(r"result = (\S+)", output), ["49", "4", "3"])

    def test_a_relaxed_check_tells_rounding_from_error(self) -> None:
        output = self.repl(
            SUM,
            "float lossy(float x) { return (x + 1e8f) - 1e8f; }",
            ":check sum(x=rand(20000,0.1,0.1))",
            ":check lossy(2003)",
            flags=("--fp=relaxed",),
            status=1,
        )
        self.assertIn("result  close:", output)
        self.assertIn("it is 2003, and the scalar code gives 2000", output)

    def test_long_arrays_are_abbreviated(self) -> None:
        self.assertIn(
            "[0, 1, 2, 3, 4, ..., 998, 999]  (1000 of float32)",
            self.repl(SAXPY, "saxpy(a=1, x=range(1000))"),
        )

    def test_a_new_definition_reaches_its_callers(self) -> None:
        output = self.repl(
            "#include <stdint.h>",
            "#define BASE 10",
            "typedef struct { int32_t a; } Box;",
            "int inner(int a) { return a + BASE; }",
            "int outer(int a) { Box box = {a}; return inner(box.a); }",
            "outer(1)",
            "int inner(int a) { return a * BASE; }",
            "outer(2)",
            "#define BASE 100",
            "outer(3)",
            ":undo",
            "outer(4)",
        )
        self.assertEqual(
            [line.split()[2] for line in output.splitlines() if "result" in line],
            ["11", "20", "300", "40"],
        )

    def test_input_that_fails_changes_nothing(self) -> None:
        output = self.repl(
            "int f(int a) { return a + 1; }",
            "int f(int a) { return b; }",
            ":set fp sloppy",
            "x = [1,2]",
            "void g(int x[2]) { x[0] = 9; *(volatile int *)0 = 1; }",
            "g(x)",
            "f(1)",
            "x",
            status=1,
        )
        for part in [
            "undeclared identifier 'b'",
            "line 2 of the input",
            "sloppy",
            "segmentation fault",
            "result = 2",
            "x = [1,",
        ]:
            self.assertIn(part, output)

    def test_inspection(self) -> None:
        for lines, wanted in [
            ([":explain"], "Hint: use fp=relaxed"),
            ([":set fp relaxed", ":explain sum"], "vectorized: "),
            ([":plan saxpy"], "load"),
            ([":set cpu x86-64-v3", ":asm saxpy"], "%ymm"),
            ([":ir saxpy"], " x float>"),
            ([":ir saxpy after loop"], " x float>"),
            ([":passes saxpy"], "lanewise-loop"),
            ([":check saxpy(a=2, x=rand(100))"], "identical: 100 values"),
            ([":bench saxpy(a=2, x=rand(100))"], "times as fast as LLVM's"),
            ([":list"], "float sum(int n, const float x[n])"),
            ([":help"], ":undo"),
        ]:
            self.assertIn(wanted, self.repl(SAXPY, SUM, *lines), lines)
        self.assertNotIn(" x float>", self.repl(SAXPY, ":ir before loop"))
        self.assertEqual(self.repl(":quit", "nonsense"), "")

    def test_a_saved_script_leads_to_the_same_state(self) -> None:
        script = self.scratch() / "my work é.lw"
        look = [":list", "sum(x=y)"]
        first = self.repl(
            SAXPY,
            SUM,
            "x = rand(50)",
            "y = range(50)",
            "saxpy(a=2, x=x, y=y)",
            "z = 1",
            ":undo",
            f":save {script}",
            *look,
        )
        state = first.partition(f"{script}.\n")[2]
        self.assertIn("result = ", state)
        self.assertTrue(self.repl(f":load {script}", *look).endswith(state))
        script.write_bytes(b"\xef\xbb\xbf" + script.read_bytes().replace(b"\n", b"\r\n"))
        self.assertTrue(self.repl(f':load "{script}"', *look).endswith(state))

    def test_a_script_from_the_first_release_loads(self) -> None:
        script = Path(__file__).with_name("released.lw")
        self.assertIn(
            "y = [54, 261, 123, 153, 249, 183]  (6 of int32)", self.repl(f":load {script}", "y")
        )

    def test_loading_c_and_ir(self) -> None:
        ir = self.scratch() / "twice.ll"
        ir.write_text("define i32 @twice(i32 %a) {\n  %b = shl i32 %a, 1\n  ret i32 %b\n}\n")
        output = self.repl(
            ":load examples/statistics.c", f":load {ir}", "dot(x=[1,2,3], y=[4,5,6])", "twice(21)"
        )
        self.assertIn("result = 32  (int32)\nresult = 42  (int32)", output)

    def test_a_script_that_loads_itself(self) -> None:
        script = self.scratch() / "loop.lw"
        script.write_text(f":load {script}\n")
        self.assertIn("nested more than 8 deep", self.repl(f":load {script}", status=1))

    def test_remote(self) -> None:
        server = self.start()
        lines = [
            SAXPY,
            "y = range(3)",
            "saxpy(a=2, x=[1,2,3], y=y)",
            ":explain",
            ":asm",
            ":ir after loop",
            ":check saxpy(a=2, x=y)",
        ]
        self.assertEqual(self.repl(*lines, flags=("--remote", server.url)), self.repl(*lines))
        self.assertIn("/infer", server.log())


if __name__ == "__main__":
    unittest.main()
