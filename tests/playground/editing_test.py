"""The playground keeps what its user has done, and shows only what is true of it."""

import subprocess
import unittest
from urllib.parse import urlencode

from browser import LAPTOP, PHONE, BrowserTest, webdriver
from replica import MOODY, PROGRAM, SAXPY, wait_until

MINE = "int mine(int a) { return a + 1; }"
# Version 1 of a link's part after the #.
RELEASED_LINK = (
    "source=void+twice%28int+n%2C+const+int+x%5Bn%5D%2C+int+y%5Bn%5D%29+%7B+while+%28n--%29+"
    "y%5Bn%5D+%3D+2+*+x%5Bn%5D%3B+%7D&cpu=x86-64-v2&fp=relaxed&kernel=twice&pane=output"
    "&arg.n=3&arg.x=range%28n%29"
)


class Editing(BrowserTest):
    def setUp(self) -> None:
        self.server = self.start("--run-timeout=100")
        # Another test's server may have had this port.
        storage = {"origin": self.server.url, "storageTypes": "local_storage"}
        self.page.open("about:blank")
        self.page.driver.execute_cdp_cmd("Storage.clearDataForOrigin", storage)

    def visit(self, source: str, **values: str) -> None:
        state = {"source": source} | {f"arg.{name}": text for name, text in values.items()}
        self.page.open(f"{self.server.url}/#{urlencode(state)}")
        self.page.see("#status", "loop")

    def reload(self) -> None:
        self.page.driver.refresh()
        self.page.see("#status", "loop")

    def test_a_released_link_opens(self) -> None:
        self.page.open(f"{self.server.url}/#{RELEASED_LINK}")
        self.page.see("#pane pre", "[0, 2, 4]")
        menus = [self.page.find(menu).get_property("value") for menu in ("#cpu", "#fp")]
        self.assertEqual(menus, ["x86-64-v2", "relaxed"])

    def test_an_edit_of_a_link_survives_a_reload_and_a_new_visit(self) -> None:
        self.visit(SAXPY)
        self.page.write(MINE)
        self.page.see("#status", "No loops")
        self.page.fill("[data-parameter=a]", "41")
        self.reload()
        self.page.see("#pane pre", "42")
        self.page.open(self.server.url)
        self.page.see("#pane pre", "42")
        self.assertEqual(self.page.source(), MINE)

    def test_an_example_can_be_undone(self) -> None:
        self.visit(SAXPY)
        self.page.write(MINE)
        self.page.choose("#example", "Filter")
        self.page.see("#pane h2", "kept")
        self.page.find("#undo").click()
        wait_until(lambda: self.page.source() == MINE)
        self.page.choose("#example", "Filter")
        self.page.see("#pane h2", "kept")
        self.reload()
        self.page.find("#drafts option").click()
        wait_until(lambda: self.page.source() == MINE)

    def test_values_are_those_of_the_command_line(self) -> None:
        self.visit("float f(float a) { return a; }", a="12345678")
        self.page.see("#pane pre", "12345678")
        for source, values in [
            ("int f(int n, const char s[n]) { return 100 * n + s[1]; }", {"s": r'"a\n\x41"'}),
            ("int f(int n, const int x[n]) { return x[n - 1]; }", {"x": "rand(9,0,99999)"}),
            ("int f(int h, int w, const int m[h][w]) { return m[1][0]; }", {"m": "[[1,2],[7,4]]"}),
            ("short f(const void *p) { return *(const short *)p; }", {"p": "int16:[300]"}),
        ]:
            words = [f"{name}={text}" for name, text in values.items()]
            command = [str(PROGRAM), "run", "-", "--cache=off", *words]
            wanted = subprocess.check_output(command, input=source, text=True).split()[-1]
            self.visit(source, n="", h="", w="", **values)
            self.page.see("#pane pre", wanted)
            self.assertEqual(self.page.texts("#pane pre"), [wanted])

    def test_results_go_when_an_argument_changes(self) -> None:
        self.visit(SAXPY)
        self.page.find("#bench").click()
        self.page.see("#pane", "times as fast")
        self.page.fill("[data-parameter=a]", "3")
        self.page.see("#pane", "Press Benchmark")
        self.page.find("[data-pane=output]").click()
        self.page.see("#pane", "Press Run")

    def test_the_focus_stays_put_and_tab_moves_it(self) -> None:
        self.visit(SAXPY)
        box = self.page.find("[data-parameter=a]")
        box.click()
        self.page.write("int f(int b, int a) { return a + b; }")
        self.page.see("#status", "No loops")
        self.assertEqual(self.page.driver.switch_to.active_element, box)
        self.page.find(".CodeMirror").click()
        self.page.driver.switch_to.active_element.send_keys(webdriver.Keys.TAB)
        self.assertEqual(self.page.texts(".CodeMirror-focused"), [])
        self.assertNotIn("\t", self.page.source())

    def test_a_phone_shows_results_and_errors(self) -> None:
        self.page.resize(PHONE)
        self.addCleanup(self.page.resize, LAPTOP)
        self.visit("\n" * 60 + MINE, a="1")
        self.page.find("#run").click()
        wait_until(lambda: self.page.texts("#pane pre") and self.page.is_on_screen("#pane pre"))
        self.page.write("\n" * 200 + "int f(void) { return lost; }" + "\n" * 200)
        self.page.find("#run").click()
        self.page.see("#status button", "Line 201: use of undeclared identifier")
        wait_until(lambda: self.page.is_on_screen("#status"))
        self.page.find("#status button").click()
        wait_until(lambda: self.page.texts(".note.bad") and self.page.is_on_screen(".note.bad"))

    def test_a_run_can_be_stopped(self) -> None:
        self.visit(MOODY, a="-1")
        wait_until(lambda: self.page.find("#stop").is_displayed())
        wait_until(lambda: self.server.metric("runs_active") == 1)
        self.page.find("#stop").click()
        self.page.see("#pane", "Stopped")
        wait_until(lambda: self.server.metric("runs_active") == 0)

    def test_the_page_outlasts_its_server(self) -> None:
        self.visit(SAXPY)
        self.server.process.terminate()
        self.server.process.wait()
        self.page.write(MINE)
        self.page.see("#status", "cannot reach the server")
        self.start(port=self.server.port)
        self.page.see("#status", "No loops")
        self.page.find("[data-pane=asm]").click()
        self.page.see(".beside", "mine:")

    def test_long_outputs_and_labels_can_be_read(self) -> None:
        self.visit("void f(int n, long y[n]) { while (n--) y[n] = -1234567890123 * n; }", n="500")
        self.page.see("#pane summary", "Show all 500")
        script = "return [...document.querySelectorAll('.plot text')].map((e) => e.getBBox().x)"
        self.assertGreaterEqual(min(self.page.driver.execute_script(script)), 0)
        self.page.find("#pane summary").click()
        self.page.fill(".pager input", "300")
        self.page.see(".page", f"321  {-1234567890123 * 321}")

    def test_code_panes_follow_the_chosen_kernel(self) -> None:
        self.visit(SAXPY + MINE)
        self.page.choose("#kernel", "mine")
        for pane, mark in ("ir", "@mine("), ("asm", "mine:"):
            self.page.find(f"[data-pane={pane}]").click()
            self.page.see(".beside", mark)
            self.assertNotIn("saxpy", self.page.find("#pane").text)


if __name__ == "__main__":
    unittest.main()
