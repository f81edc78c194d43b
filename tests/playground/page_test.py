"""The playground and the page of `explain --html`, in a browser."""

import re
import subprocess
import unittest

from browser import LAPTOP, PHONE, BrowserTest
from replica import MOODY, PROGRAM, ROOT, SAXPY

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"


class Page(BrowserTest):
    def visit(self) -> None:
        self.page.open(self.start().url)
        self.page.see("#pane", "counts")

    def test_each_example_runs_within_the_policy(self) -> None:
        self.page.driver.get_log("browser")
        self.visit()
        self.page.find("canvas.plot")
        for example, output in [
            ("Filter", "kept"),
            ("Random", "path"),
            ("Matrix", "c"),
            ("Three", "result"),
            ("C++", "result"),
            ("Saxpy", "y"),
        ]:
            self.page.choose("#example", example)
            self.page.see("#pane h2", output)
            self.page.see(".note.good", "Vectorized")
        self.page.find("svg.plot")
        self.assertEqual(self.page.driver.get_log("browser"), [])

    def test_the_tutorial(self) -> None:
        tutorial = (ROOT / "docs/tutorial.md").read_text().partition("## In the playground")[2]
        self.visit()
        self.page.write(re.findall(r"```c\n(.*?)```", tutorial, re.S)[0])
        self.page.see(".note.caution", "use fp=relaxed")
        self.page.fill("[data-parameter=n]", "3")
        self.page.fill("[data-parameter=x]", "[1,2,3]")
        self.page.find("#run").click()
        self.page.see("#pane pre", "14")
        self.page.choose("#fp", "relaxed")
        self.page.see(".note.good", "reduction")
        self.page.fill("[data-parameter=n]", "4000")
        self.page.fill("[data-parameter=x]", "rand(n)")
        self.page.find("#bench").click()
        self.page.see("#pane", "times as fast as LLVM's")
        self.assertEqual(len(self.page.texts(".bar")), 3)
        self.page.choose("#cpu", "x86-64-v4")
        for pane, text in [("plan", "# energy, line"), ("ir", "x float>"), ("asm", "%zmm")]:
            self.page.find(f"[data-pane={pane}]").click()
            self.page.see(".beside section:first-child", text)
            self.page.see(".beside section:last-child", "LLVM's vectorizer")

    def test_errors_are_marked_at_their_lines_as_text(self) -> None:
        self.visit()
        self.page.write(f"int a;\n#error {MARKUP}\n")
        self.page.see(".CodeMirror-code > :nth-child(2) .note.bad", MARKUP)
        self.assertEqual(self.page.texts("main img, main script"), [])

    def test_complex_numbers_and_structs(self) -> None:
        self.visit()
        self.page.write(
            "struct p { _Bool on; _Float16 v[2]; float _Complex z; };\n"
            "float _Complex f(int n, float _Complex a, const struct p x[n], struct p y[n]) {\n"
            "while (n--) y[n] = x[n], y[n].z *= a; return a; }"
        )
        self.page.see("#inputs", "a")
        self.page.find("#run").click()
        self.page.see("#pane h2:last-of-type", "1000 of struct p")
        for name, value in [("n", "1"), ("a", "-2i"), ("x", "[{1, z=1e+1-1j, v=[0.5, 2]}]")]:
            self.page.fill(f"[data-parameter={name}]", value)
        self.page.find("#run").click()
        self.page.see("#pane", "[{on=1, v=[0.5, 2], z=-2-20j}]")

    def test_a_crash_is_reported(self) -> None:
        self.visit()
        self.page.write(MOODY)
        self.page.see("#inputs", "a")
        self.page.fill("[data-parameter=a]", "0")
        self.page.find("#run").click()
        self.page.see("#pane .note.bad", "by zero")

    def test_a_link_restores_the_state_and_holds_no_token(self) -> None:
        self.page.open(self.start(token="sesame").url)
        self.page.see("#status", "needs its token")
        self.page.write(SAXPY)
        self.page.fill("#token", "sesame\t")
        self.page.see("#status", "1 of 1 loop")
        for name, value in [("n", "2"), ("a", "3"), ("x", "[1,2]"), ("y", "[4,4]")]:
            self.page.fill(f"[data-parameter={name}]", value)
        self.page.choose("#fp", "relaxed")
        self.page.find("#share").click()
        self.page.see("#status", "The link is")
        link = self.page.driver.current_url
        self.assertNotIn("sesame", link)
        self.page.open(self.start().url + "/#" + link.partition("#")[2])
        self.page.see("#pane pre", "[7, 10]")
        self.assertEqual(self.page.find("#fp").get_property("value"), "relaxed")

    def test_a_phone_needs_no_sideways_scrolling(self) -> None:
        self.page.resize(PHONE)
        self.addCleanup(self.page.resize, LAPTOP)
        self.visit()
        self.page.find("[data-pane=asm]").click()
        self.page.see(".beside", "mandelbrot:")
        self.assertLessEqual(self.page.find("html").get_property("scrollWidth"), PHONE[0])

    def test_the_standalone_page(self) -> None:
        path = self.scratch() / "explained.html"
        subprocess.run(
            [PROGRAM, "explain", "-", "--html", path],
            check=True,
            capture_output=True,
            input=f"// {MARKUP}\n{SAXPY}".encode(),
        )
        self.page.open(path.as_uri())
        for text in [MARKUP, "Vectorized", "lanewise-loop"]:
            self.page.see("body", text)
        self.assertEqual(self.page.texts("img, script, link"), [])


if __name__ == "__main__":
    unittest.main()
