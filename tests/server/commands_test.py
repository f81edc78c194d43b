"""Programs as clients: curl, and `lanewise --remote`."""

import json
import subprocess
import unittest
from typing import Any

from replica import ENVIRONMENT, PROGRAM, ROOT, SAXPY, ServerTest


def execute(*words: str, stdin: bytes = b"") -> tuple[int, bytes, bytes]:
    done = subprocess.run(words, input=stdin, capture_output=True, cwd=ROOT, env=ENVIRONMENT)
    return done.returncode, done.stdout, done.stderr


def lanewise(*words: str, stdin: bytes = b"") -> tuple[int, bytes, bytes]:
    return execute(str(PROGRAM), *words, stdin=stdin)


class Curl(ServerTest):
    def test_a_large_body_in_chunks_after_continue(self) -> None:
        server = self.start()
        body = json.dumps({"source": SAXPY, "args": {"a": 2, "x": list(range(200000))}})
        status, output, trace = execute(
            "curl",
            "-q",
            "-sv",
            "-X",
            "POST",
            "-T",
            "-",
            server.url + "/v1/run",
            stdin=body.encode(),
        )
        self.assertEqual(status, 0)
        self.assertIn(b"> Transfer-Encoding: chunked", trace)
        self.assertIn(b"< HTTP/1.1 100 Continue", trace)
        self.assertEqual(json.loads(output)["outputs"]["y"], list(range(0, 400000, 2)))


class Remote(ServerTest):
    def test_answers_as_the_local_command_does(self) -> None:
        remote = "--remote=" + self.start().url
        for words, source in [
            ("run examples/saxpy.c a=2 x=rand(1000) y=range(1000)", ""),
            ("run examples/statistics.c dot x=[1,2,3] y=[4,5,6]", ""),
            ("run examples/saxpy.c a=2 x=[1,2] y=[1]", ""),
            ("explain examples/statistics.c --plan --cpu=x86-64-v4", ""),
            ("compile examples/saxpy.c --emit=asm --fp=relaxed", ""),
            ("compile examples/saxpy.c --emit=obj", ""),
            (
                "run - -DA=4",
                "#warning look\nint puts(const char *);\n" 'int f(void) { puts("hi"); return A; }',
            ),
            ("run -", "int f(void) { return b; }"),
            ("run - p=int16:[1,2] a=255", "define i8 @f(ptr %p, i8 %a) {\n ret i8 %a\n}"),
        ]:
            self.assertEqual(
                lanewise(*words.split(), remote, stdin=source.encode()),
                lanewise(*words.split(), stdin=source.encode()),
                words,
            )

    def test_json_has_the_same_members(self) -> None:
        def outline(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: outline(each) for key, each in value.items()}
            return None if isinstance(value, float) else value

        remote = "--remote=" + self.start().url
        for words in [
            "explain examples/statistics.c --plan",
            "run examples/saxpy.c a=2 x=[1]",
            "bench examples/saxpy.c a=2 x=rand(100)",
        ]:
            there, here = (
                json.loads(lanewise(*words.split(), "--json", *more)[1]) for more in ([remote], [])
            )
            self.assertEqual(outline(there), outline(here))

    def test_tokens_crashes_and_running_here(self) -> None:
        server = self.start(token="sesame")
        token = self.scratch() / "token"
        token.write_text("sesame")
        words = ["run", "-", "--remote", server.url]
        source = b"int f(int a) { return 700 / a; }"
        status, _, message = lanewise(*words, "a=7", stdin=source)
        self.assertEqual((status, b"token" in message), (1, True))
        words += ["--token-file", str(token)]
        status, _, message = lanewise(*words, "a=0", stdin=source)
        self.assertEqual((status, b"by zero" in message), (1, True))
        self.assertEqual(lanewise(*words, "a=7", "--local", stdin=source)[1], b"result = 100\n")
        self.assertEqual(server.log().count("/infer"), 1)


if __name__ == "__main__":
    unittest.main()
