"""The REPL on a pseudo-terminal."""

import fcntl
import os
import re
import select
import subprocess
import termios
import time
import unittest

from replica import ENVIRONMENT, PROGRAM, ServerTest, wait_until

PROMPT = "lw> "
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal(ServerTest):
    def setUp(self) -> None:
        self.home = self.scratch()
        self.launch()

    def launch(self) -> None:
        self.keyboard, device = os.openpty()
        self.addCleanup(os.close, self.keyboard)
        self.process = subprocess.Popen(
            [PROGRAM, "repl"],
            stdin=device,
            stdout=device,
            stderr=device,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            env={**ENVIRONMENT, "HOME": str(self.home), "TERM": "xterm"},
        )
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        os.close(device)
        self.screen = b""
        self.see(PROMPT)

    def see(self, text: str) -> None:
        """Waits for the text, and forgets the screen up to it."""
        deadline = time.monotonic() + 60
        while text.encode() not in (plain := re.sub(rb"\x1b\[[\d;]*m", b"", self.screen)):
            ready = select.select([self.keyboard], [], [], max(0, deadline - time.monotonic()))[0]
            self.assertTrue(ready, f"{text!r} is not in {plain!r}")
            self.screen += os.read(self.keyboard, 65536)
        self.screen = plain.partition(text.encode())[2]

    def is_editing(self) -> bool:
        return not termios.tcgetattr(self.keyboard)[3] & termios.ICANON

    def type(self, keys: str, *answers: str) -> None:
        wait_until(self.is_editing)
        os.write(self.keyboard, keys.encode())
        for answer in answers:
            self.see(answer)

    def test_a_function_over_several_lines(self) -> None:
        self.type("int twice(int a) {\n", "... ")
        self.type("  return 2 * a;\n", "... ")
        self.type("}\n", "twice: no loops", PROMPT)
        self.type("twice(4)\n", "result = 8", PROMPT)
        self.type(CTRL_D)
        self.assertEqual(self.process.wait(60), 0)

    def test_a_paste(self) -> None:
        self.type("int twice(int a) {\n\treturn 2 * a;\n}\ntwice(4)\n", "result = 8")

    def test_completion(self) -> None:
        self.type("int seventeen(void) { return 17; }\n", "no loops", PROMPT)
        self.type("sev\t", "enteen")
        self.type("()\n", "result = 17", PROMPT)
        for keys, completion in (":se\t", "t"), (" vec\t", "torizer"), (" no\t", "ne"):
            self.type(keys, completion)
        self.type("\n", "\n", PROMPT)
        self.type(":set\n", "vectorizer   none")

    def test_history_outlasts_the_process(self) -> None:
        self.type("int one(void) { return 1; }\n", "no loops", PROMPT)
        self.type(CTRL_D)
        self.process.wait(60)
        self.launch()
        self.type(UP + "\n", "one: no loops")

    def test_a_crash_and_an_interrupt_lose_nothing(self) -> None:
        self.type("x = [5, 6]\n", "\n", PROMPT)
        self.type(
            "int f(int x[2], int a) { x[0] = 1; for (volatile int b = 70 / a; b < 0;) {} "
            "return a; }\n",
            "vectorized",
            PROMPT,
        )
        self.type("f(x, 0)\n", "by zero", PROMPT)
        self.type("f(x, -1)\n", "\n")
        time.sleep(0.5)
        os.write(self.keyboard, CTRL_C.encode())
        self.see("interrupted")
        self.see(PROMPT)
        self.type("int half_typed(void) {\n", "... ")
        time.sleep(0.2)
        self.type(CTRL_C, PROMPT)
        self.type("f(x, 3)\n", "result = 3", "x = [1, 6]")


if __name__ == "__main__":
    unittest.main()
