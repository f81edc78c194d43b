"""Several clients: their tokens, their shares, and what becomes of the work of one that leaves."""

import json
import socket
import unittest

from replica import MOODY, Answer, Replica, ServerTest, read_answer, wait_until

ENDLESS = {"source": MOODY, "args": {"a": -1}}


def slow_source(number: int) -> str:
    """The preprocessor would take hours over it, in little memory."""
    doubled = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    return f"#define A0\n{doubled}int f(void) {{ return A40 {number}; }}"


class Clients(ServerTest):
    def serve(self, *flags: str) -> None:
        file = self.scratch() / "clients"
        file.write_text("\ufeff# name token\r\ngreedy g-secret\r\n\r\nmodest\tm-secret\r\n")
        limits = "--workers=2", "--max-queue=4", "--run-timeout=100", "--compile-timeout=100"
        self.server = self.start(f"--clients={file}", *limits, *flags, token="shared")

    def send(self, body: object) -> socket.socket:
        """As the greedy client, which does not wait for the answer."""
        data = json.dumps(body).encode()
        head = b"POST /v1/run HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer g-secret\r\n"
        request = head + b"Content-Length: %d\r\n\r\n" % len(data) + data
        return self.enterContext(self.server.connect(request))

    def modest(self, source: str = MOODY) -> Answer:
        body = {"source": source, "args": {"a": 4}}
        return self.server.ask("/v1/run", body, {"Authorization": "Bearer m-secret"})

    def load(self, jobs: str) -> tuple[float, float]:
        return self.server.metric(f"{jobs}_active"), self.server.metric(f"{jobs}_queued")

    def test_a_full_queue_of_runs_holds_up_only_its_owner(self) -> None:
        self.serve()
        for _ in range(6):
            self.send(ENDLESS)
        wait_until(lambda: self.load("runs") == (2, 4))
        self.assert_fails(read_answer(self.send(ENDLESS)), 503, "busy", "--max-queue")
        for _ in range(5):
            self.assertEqual(self.modest().json["result"], 8)
        for name, wanted in [
            ('client_runs_active{client="greedy"}', 2),
            ('client_runs_queued{client="greedy"}', 4),
            ('client_requests_total{client="modest",status="200"}', 5),
        ]:
            wait_until(lambda: self.server.metric(name) == wanted)
        self.assertNotIn("secret", self.server.log() + self.server.ask("/metrics").body.decode())

    def test_compiles_are_shared_and_cancelled_too(self) -> None:
        self.serve("--compile-memory=16G")
        greedy = [self.send({"source": slow_source(number)}) for number in range(6)]
        wait_until(lambda: self.load("compiles") == (2, 4))
        self.assertEqual(self.modest().json["result"], 8)
        for connection in greedy:
            connection.close()
        wait_until(lambda: self.load("compiles") == (0, 0))

    def test_the_runs_of_a_client_that_has_gone_are_cancelled(self) -> None:
        self.serve()
        greedy = [self.send(ENDLESS) for _ in range(6)]
        wait_until(lambda: self.load("runs") == (2, 4))
        for connection in greedy:
            connection.close()
        wait_until(lambda: self.load("runs") == (0, 0))
        wait_until(lambda: self.server.metric("request_bytes") == 0)
        self.assertEqual(self.modest().json["result"], 8)

    def test_a_bad_file_of_clients_names_its_line_and_no_secret(self) -> None:
        file = self.scratch() / "clients"
        for text, cause in [
            ("a secret\nsecret\n", "line 2 .* not a name and a token"),
            ("a secret\nb secret\n", "line 2 .* repeats"),
            ('a"b secret\n', "line 1"),
            ("# nobody\n", "has no token"),
        ]:
            file.write_text(text)
            with self.assertRaisesRegex(RuntimeError, cause) as caught:
                Replica(f"--clients={file}")
            self.assertNotIn("secret", str(caught.exception))


class Values(ServerTest):
    def test_they_have_the_syntax_of_the_command_line_and_no_files(self) -> None:
        server = self.start()
        source = "int f(int h, int w, const int a[h][w]) { return a[h - 1][0]; }"
        answer = server.ask("/v1/run", {"source": source, "values": {"a": "[[1,2,3],[4,5,6]]"}})
        self.assertEqual((answer.json["result"], answer.json["numbers"]), (4, {"h": 2, "w": 3}))
        file = self.scratch() / "numbers.txt"
        file.write_text("7")
        for text, status, cause in [
            (f"@{file}", 400, "file"),
            (f"raw:@{file}", 400, "file"),
            ("@-", 400, "file"),
            ("rand(1000000000)", 413, "limit"),
        ]:
            answer = server.ask("/v1/run", {"source": source, "values": {"h": "1", "a": text}})
            self.assertEqual(answer.status, status, answer.body)
            self.assertIn(cause, answer.json["error"])


if __name__ == "__main__":
    unittest.main()
