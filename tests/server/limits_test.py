"""Limits, access, and HTTP itself."""

import json
import resource
import select
import unittest
from concurrent.futures import ThreadPoolExecutor

from replica import MOODY, SAXPY, Replica, ServerTest, read_answer, wait_until

POST = b"POST /v1/run HTTP/1.1\r\nHost: localhost\r\n"
LIVE = b"GET /v2/health/live HTTP/1.1\r\nHost: localhost\r\n\r\n"
BODY = json.dumps({"source": MOODY, "args": {"a": 21}}).encode()
FILL = "void f(long n, char y[n]) { while (n--) y[n] = 100; }"


class Limits(ServerTest):
    def test_sizes(self) -> None:
        server = self.start(
            "--max-source=1K",
            "--max-body=64K",
            "--max-output=16K",
            "--max-depth=4",
            "--cache-size=8K",
        )
        self.assertEqual(server.run(MOODY.ljust(1024), a=1).status, 200)
        for answer, cause in [
            (server.run(MOODY.ljust(1025), a=1), "1 KiB (--max-source)"),
            (server.ask("/v1/run", bytes(4 << 20)), "64 KiB (--max-body)"),
            (server.run(FILL, n=20000), "16 KiB (--max-output)"),
            (server.run(FILL, n=10000), "16 KiB (--max-output)"),
            (server.run(FILL, n=1 << 50), "limit"),
            (server.run(FILL, y=[[[1]]]), "4 (--max-depth)"),
            (server.ask("/v1/run", b"[" * 60000), "4 (--max-depth)"),
            (server.ask("/v1/run", [0] * 20000), "16384 values"),
            (server.ask("/v1/kernels", {"source": "char a[9000] = {1};" + FILL}), "--cache-size"),
        ]:
            self.assert_fails(answer, 413, "too_large", cause)
        for start in [
            POST + b"Content-Length: 999999999999\r\nExpect: 100-continue\r\n\r\n",
            POST + b"Transfer-Encoding: chunked\r\n\r\n20000\r\n" + b" " * 0x20000,
        ]:
            with server.connect(start) as connection:
                self.assert_fails(read_answer(connection), 413, "too_large", "--max-body")
        self.assert_fails(server.ask("/", None, {"X": "x" * 20000}), 431, "too_large", "headers")

    def test_a_limit_on_file_size_ends_no_server(self) -> None:
        server = self.start()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        self.assert_fails(server.run(FILL, n=4097), 413, "too_large", "ulimit -f")
        # These fill the log.
        for _ in range(30):
            self.assertEqual(server.ask("/" + "x" * 200).status, 404)
        self.assertEqual(len(server.log()), 4096)
        self.assertEqual(server.run(FILL, n=2).json["outputs"]["y"], [100, 100])

    def test_the_cache_drops_the_least_recently_used(self) -> None:
        server = self.start("--cache-size=100K")
        first, second = (server.add(MOODY.ljust(40000 + each)) for each in range(2))
        server.ask(f"/v1/kernels/{first}")
        server.add(MOODY.ljust(40002))
        self.assertEqual(server.ask(f"/v1/kernels/{first}").status, 200)
        self.assert_fails(server.ask(f"/v1/kernels/{second}"), 404, "unknown_kernel")
        self.assertLessEqual(server.metric("cache_bytes"), 100 << 10)

    def test_memory_of_all_requests(self) -> None:
        server = self.start("--max-memory=4M")
        self.assert_fails(server.run(FILL, n=5 << 20), 413, "too_large", "4 MiB (--max-memory)")
        with server.connect(POST + b"Content-Length: 1900000\r\n\r\n" + b" " * 1800000):
            wait_until(lambda: server.metric("request_bytes") > 3 << 20)
            self.assert_fails(server.run(FILL, n=1 << 20), 503, "busy", "--max-memory")
        wait_until(lambda: server.metric("request_bytes") == 0)
        self.assertEqual(server.run(FILL, n=1 << 18).status, 200)

    def test_an_endless_loop_times_out(self) -> None:
        server = self.start("--run-timeout=0.2")
        self.assert_fails(server.run(MOODY, a=-1), 504, "timeout", "run timeout of 0.2 s")

    def test_others_go_on_until_the_queue_is_full(self) -> None:
        pool = self.enterContext(ThreadPoolExecutor(3))
        server = self.start("--workers=2", "--max-queue=1", "--run-timeout=100")
        pool.submit(server.run, MOODY, a=-1)
        wait_until(lambda: server.metric("runs_active") == 1)
        self.assertEqual(server.run(MOODY, a=4).json["result"], 8)
        for _ in range(2):
            pool.submit(server.run, MOODY, a=-1)
        wait_until(lambda: server.metric("runs_queued") == 1)
        answer = server.run(MOODY, a=4)
        self.assert_fails(answer, 503, "busy", "1 (--max-queue)")
        self.assertEqual(answer.headers["Retry-After"], "1")
        server.add(SAXPY)

    def test_identical_compiles_are_done_once(self) -> None:
        server = self.start("--workers=1", "--max-queue=0")
        with ThreadPoolExecutor(12) as pool:
            ids = set(pool.map(server.add, ["#include <immintrin.h>\n" + SAXPY] * 12))
        self.assertEqual((len(ids), server.metric("compiles_total")), (1, 1))

    def test_only_busy_connections_turn_another_away(self) -> None:
        server = self.start("--max-connections=2", "--run-timeout=100")
        endless = BODY.replace(b"21", b"-1")
        request = POST + b"Content-Length: %d\r\n\r\n" % len(endless) + endless
        with server.connect(request):
            wait_until(lambda: server.metric("runs_active") == 1)
            with server.connect(request + LIVE):
                wait_until(lambda: server.ask("/").status == 503)
                self.assert_fails(server.ask("/"), 503, "busy", "2 connections (--max-connections)")
        wait_until(lambda: server.ask("/").status == 200)

    def test_idle_connections_make_room(self) -> None:
        server = self.start("--max-connections=8")
        idle = []
        for start in [LIVE, b"", b"GET /"] * 5:
            idle.append(self.enterContext(server.connect(start)))
            if start == LIVE:
                self.assertEqual(read_answer(idle[-1]).status, 200)
        self.assertEqual(server.ask("/v2/health/live").status, 200)
        self.assertEqual(idle[0].recv(1), b"")

    def test_a_body_is_refused_before_its_end(self) -> None:
        server = self.start()
        for start, status, cause in [
            (b"nonsense", 400, "JSON"),
            (b'{"sauce": [', 400, "sauce"),
            (b'{"source": "', 413, "--max-source"),
        ]:
            head = POST + b"Content-Length: 200000000\r\n\r\n"
            with server.connect(head + start + b"1," * 2_000_000) as connection:
                answer = read_answer(connection)
                self.assertEqual(answer.status, status, answer.body)
                self.assertIn(cause, answer.json["error"])

    def test_slow_clients(self) -> None:
        server = self.start("--client-timeout=0.3", "--idle-timeout=0.3")
        for start in POST + b"X: ", POST + b"Content-Length: 99999\r\n\r\n":
            with server.connect(start) as connection:
                while not select.select([connection], [], [], 0.05)[0]:
                    connection.sendall(b" ")
                self.assert_fails(read_answer(connection), 408, "timeout", "--client-timeout")
        with server.connect() as silent:
            self.assertEqual(silent.recv(1), b"")
        body = json.dumps({"source": FILL, "args": {"n": 4 << 20}}).encode()
        with server.connect(POST + b"Content-Length: %d\r\n\r\n" % len(body) + body) as deaf:
            deaf.recv(1)
            wait_until(lambda: server.metric("request_bytes") == 0)


class Http(ServerTest):
    def test_keep_alive_chunks_and_continue(self) -> None:
        with self.start().connect() as connection:
            connection.sendall(POST + b"Content-Length: %d\r\n" % len(BODY))
            connection.sendall(b"Expect: 100-continue\r\n\r\n")
            self.assertEqual(connection.recv(99), b"HTTP/1.1 100 Continue\r\n\r\n")
            connection.sendall(BODY)
            self.assertEqual(read_answer(connection).json["result"], 42)
            chunks = b"".join(b"1;x=y\r\n%c\r\n" % byte for byte in BODY)
            connection.sendall(POST + b"Transfer-Encoding: chunked\r\n\r\n" + chunks)
            connection.sendall(b"0\r\nTrailer: 1\r\n\r\n")
            self.assertEqual(read_answer(connection).json["result"], 42)
            connection.sendall(
                POST.replace(b"run", b"no")
                + b"Content-Length: 2\r\n\r\n{}"
                + LIVE.replace(b"GET", b"HEAD")
                + LIVE.replace(b"1.1", b"1.0")
            )
            with connection.makefile("rb") as stream:
                rest = stream.read()
        self.assertEqual((rest.count(b"HTTP/1.1 404"), rest.count(b"HTTP/1.1 200")), (1, 2))
        self.assertEqual(rest.count(b'{"live":true}'), 1)

    def test_a_target_may_be_a_whole_url(self) -> None:
        server = self.start()
        for target, status in [
            (server.url + "/v2/health/live?x=/", 200),
            ("HTTPS://localhost/v2", 200),
            ("http://localhost?x=/y", 200),
            ("http://other.test/v2", 403),
            ("http:///v2", 400),
            ("http://user:hunter2@localhost/v2", 400),
            ("ftp://user:hunter2@localhost/v2", 400),
            ("/http://user:hunter2@localhost/v2", 404),
        ]:
            # The URL's host counts, and not the header's.
            host = "other.test" if status == 200 else "localhost"
            answer = server.ask(target, None, {"Host": host})
            self.assertEqual(answer.status, status, target)
            self.assertNotIn(b"hunter2", answer.body)
        self.assertEqual(server.ask(server.url + "/v1/run", BODY).json["result"], 42)
        self.assertNotIn("hunter2", server.log())

    def test_malformed_requests(self) -> None:
        server = self.start()
        for start in [
            b"nonsense\r\n\r\n",
            b"GET / HTTP/1.1\r\n\r\n",
            POST + b"Host: localhost\r\n\r\n",
            POST + b"Content-Length: -1\r\n\r\n",
            POST + b"Transfer-Encoding: gzip\r\n\r\n",
            POST + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n",
            POST + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
            POST + b"Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n",
            POST + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n",
        ]:
            with self.subTest(start), server.connect(start) as connection:
                self.assert_fails(read_answer(connection), 400, "bad_request")
                self.assertEqual(connection.recv(1), b"")


class Access(ServerTest):
    def test_a_web_page_cannot_drive_the_server(self) -> None:
        server = self.start("--allow-host=mine.test")
        for headers in [
            {"Host": "other.test"},
            {"Host": "127.0.0.1.other.test"},
            {"Origin": "http://other.test"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1"},
        ]:
            self.assert_fails(server.ask("/v1/run", BODY, headers), 403, "forbidden")
        for headers in [
            {"Origin": server.url},
            {"Host": "[::1]:1"},
            {"Host": "LOCALHOST"},
            {"Host": "mine.test:8443", "Origin": "https://mine.test:8443"},
        ]:
            self.assertEqual(server.ask("/v1/run", BODY, headers).status, 200, headers)

    def test_a_proxy_cannot_publish_a_server_without_a_token(self) -> None:
        unguarded, guarded = self.start(), self.start(token="sesame")
        for headers in {"X-Forwarded-For": "127.0.0.1"}, {"forwarded": "for=127.0.0.1"}:
            self.assert_fails(unguarded.ask("/v1/run", BODY, headers), 403, "forbidden", "token")
            self.assertEqual(guarded.ask("/v1/run", BODY, headers).status, 200)

    def test_a_token_from_a_file_or_the_environment(self) -> None:
        file = self.scratch() / "token"
        file.write_text("sesame\n")
        for server in self.start(f"--token-file={file}"), self.start(token="sesame"):
            for wrong in "", "sesame", "Bearer sesam", "Bearer sesame2", "Basic sesame":
                for path in "/v2", "/metrics", "/v1/kernels/1":
                    answer = server.ask(path, None, {"Authorization": wrong})
                    self.assert_fails(answer, 401, "unauthorized")
            self.assertEqual(
                server.ask("/v2/health/ready", None, {"Authorization": ""}).status, 200
            )
            right = {"Authorization": "bearer sesame"}
            self.assertEqual(server.ask("/v1/run", BODY, right).status, 200)
            self.assertNotIn("sesame", server.log())

    def test_refuses_to_start(self) -> None:
        empty = self.scratch() / "token"
        empty.write_text("\n")
        for flag, outcome in [
            ("--listen=0.0.0.0:0", "2: .*needs a token"),
            ("--listen=8750", "2: .*not an address"),
            (f"--token-file={empty}", "2: .*token"),
            ("--max-body=lots", "2: .*256M"),
            ("--run-timeout=0", "2: .*seconds"),
            ("--store=nonsense", "2: .*redis://"),
            (f"--listen=127.0.0.1:{self.start().port}", "1: .*already in use"),
        ]:
            with self.assertRaisesRegex(RuntimeError, "exit status " + outcome), Replica(flag):
                pass


if __name__ == "__main__":
    unittest.main()
