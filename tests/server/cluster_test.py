"""Two replicas that share a Redis, behind the nginx configuration in deploy/. All on loopback."""

import http.client
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from replica import (
    ENVIRONMENT,
    MOODY,
    PROGRAM,
    ROOT,
    SAXPY,
    Answer,
    Replica,
    ServerTest,
    exchange,
    make_certificate,
    skip,
    wait_until,
)

TOKEN = "sesame"


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Cluster(ServerTest):
    def reserve_port(self) -> int:
        """A port that the system gives to no one else, and on which a server can still listen."""
        holder = self.enterContext(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])

    def launch(self, port: int, *words: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            words, cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        wait_until(lambda: process.poll() is not None or accepts(port))
        self.assertIsNone(process.poll(), words)
        return process

    def start_redis(self, *flags: str) -> "subprocess.Popen[bytes]":
        return self.launch(
            self.redis_port,
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.redis_port),
            "--save",
            "",
            "--requirepass",
            "p@ss",
            *flags,
        )

    def redis(self, *words: str) -> list[str]:
        return subprocess.check_output(
            ["redis-cli", "-h", "127.0.0.1", "-p", str(self.redis_port), "-n", "3", *words],
            env={**ENVIRONMENT, "REDISCLI_AUTH": "p@ss"},
            text=True,
        ).split()

    def start_replica(self, *flags: str, user: str = ":p%40ss", ending: str = "/3") -> Replica:
        store = f"--store=redis://{user}@127.0.0.1:{self.redis_port}{ending}"
        return self.start(store, *flags, token=TOKEN)

    def start_nginx(self, replicas: list[Replica]) -> int:
        make_certificate(self.folder)
        port = self.reserve_port()
        site = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in [
            ("listen 443 ", f"listen 127.0.0.1:{port} "),
            (":8751 ", f":{replicas[0].port} "),
            (":8752 ", f":{replicas[1].port} "),
            ("/etc/lanewise", str(self.folder)),
        ]:
            self.assertIn(old, site)
            site = site.replace(old, new)
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in "client_body proxy fastcgi uwsgi scgi".split()
        )
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
            f"http {{ access_log off; {temporary}\n{site} }}"
        )
        self.launch(port, "nginx", "-p", str(self.folder), "-c", "nginx.conf", "-e", "error.log")
        return port

    def setUp(self) -> None:
        self.folder: Path = self.scratch()
        self.redis_port = self.reserve_port()

    def assert_runs(self, replica: Replica, module: str) -> None:
        answer = replica.ask("/v1/run", {"id": module, "args": {"a": 4}})
        self.assertEqual(answer.json.get("result"), 8, answer.body)

    def test_a_replica_runs_what_another_compiled(self) -> None:
        self.start_redis()
        first, second = self.start_replica(), self.start_replica()
        self.assert_runs(second, first.add(MOODY))
        self.assertEqual(
            (second.metric("compiles_total"), second.metric("store_hits_total")), (0, 1)
        )
        self.assertNotIn("p@ss", first.log())

        # With a damaged object, or none for its CPU, it compiles from the source.
        for padding, command in (" ", ["APPEND", "x"]), ("  ", ["DEL"]):
            module = first.add(MOODY + padding)
            self.redis(command[0], *self.redis("KEYS", f"lanewise:object:*:{module}"), *command[1:])
            self.assert_runs(second, module)
        self.assertEqual(second.metric("compiles_total"), 2)
        module = first.add(SAXPY)
        self.redis("APPEND", f"lanewise:source:{module}", " ")
        self.assert_fails(second.ask(f"/v1/kernels/{module}"), 404, "unknown_kernel")

    def test_replicas_go_on_while_redis_is_down(self) -> None:
        first, second = self.start_replica(), self.start_replica()
        for outage, padding in enumerate([" ", "  "]):
            module = first.add(MOODY + padding)
            self.assert_runs(first, module)
            self.assert_fails(second.ask(f"/v1/kernels/{module}"), 404, "unknown_kernel", "is down")
            redis = self.start_redis()
            wait_until(lambda: second.ask(f"/v1/kernels/{module}").status == 200)
            self.assert_runs(second, module)
            # A Redis that hangs must do no more harm than one that is gone.
            redis.send_signal(signal.SIGSTOP if outage else signal.SIGKILL)
            self.addCleanup(redis.kill)
            self.assertEqual(first.run(MOODY + padding * 9, a=4).json["result"], 8)
            wait_until(lambda: first.metric("store_up") + second.metric("store_up") == 0)

    def test_a_redis_that_takes_no_writes_is_down_but_is_read(self) -> None:
        self.start_redis()
        writer, reader = self.start_replica(), self.start_replica()
        nobody = str(self.reserve_port())
        for start, end in [
            (f"REPLICAOF 127.0.0.1 {nobody}", "REPLICAOF NO ONE"),
            ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0"),
            ("ACL SETUSER default -set", "ACL SETUSER default +set"),
        ]:
            before = writer.add(f"{MOODY} // {start}")
            self.assertEqual(self.redis(*start.split()), ["OK"])
            wait_until(lambda: writer.metric("store_up") + reader.metric("store_up") == 0)
            self.assert_runs(reader, before)
            during = writer.add(f"{MOODY} // {end}")
            self.assertEqual(self.redis(*end.split()), ["OK"])
            wait_until(lambda: reader.ask(f"/v1/kernels/{during}").status == 200)
            wait_until(lambda: writer.metric("store_up") + reader.metric("store_up") == 2)

    def test_use_keeps_a_module_in_the_store(self) -> None:
        self.start_redis()
        replica = self.start_replica("--store-ttl=4")
        by_id, by_source, unused = (replica.add(MOODY + " " * count) for count in range(3))

        def stored(module: str) -> int:
            return len(self.redis("KEYS", f"lanewise:*:{module}"))

        def use() -> None:
            self.assert_runs(replica, by_id)
            self.assertEqual(replica.run(MOODY + " ", a=4).status, 200)

        def expired() -> int:
            fields = dict(word.partition(":")[::2] for word in self.redis("INFO", "stats"))
            return int(fields["expired_keys"])

        def has_outlasted_the_unused() -> bool:
            use()
            time.sleep(0.1)
            return not stored(unused) and expired() >= 2

        wait_until(has_outlasted_the_unused)
        # The others were renewed, and not lost and published again.
        self.assertEqual((stored(by_id), stored(by_source), expired()), (2, 2, 2))
        self.redis("FLUSHALL")
        use()
        wait_until(lambda: stored(by_id) == stored(by_source) == 2)

    def test_every_part_of_the_url_is_heeded_or_refused(self) -> None:
        self.start_redis()
        self.redis(*"ACL SETUSER guest on nopass ~lanewise:* +@all".split())
        for user, ending in (":p%40ss", "?db=3"), (":p%40ss", "/3?db=3"), ("guest", "/3"):
            self.redis("FLUSHALL")
            self.start_replica(user=user, ending=ending).add(MOODY)
            self.assertEqual(self.redis("DBSIZE"), ["2"], (user, ending))
        for ending, cause in [
            ("/2?db=3", "two databases"),
            ("?db=three", "not a number"),
            ("?db=", "query"),
            ("?db=3&ssl=true", "query"),
            ("/3#4", "'#'"),
        ]:
            with self.assertRaisesRegex(RuntimeError, f"exit status 2: .*{cause}"):
                self.start_replica(ending=ending)

    def test_the_log_has_no_password_that_redis_repeats(self) -> None:
        self.start_redis("--rename-command", "AUTH", "")
        log = self.start_replica().log()
        self.assertIn("refused the user or the password", log)
        self.assertNotIn("p@ss", log)

    def test_nginx_publishes_no_replica_that_lacks_a_token(self) -> None:
        replica = self.start("--allow-host=lanewise.example.com")
        port = self.start_nginx([replica, replica])
        context = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        for headers in [
            {"Host": "lanewise.example.com"},
            {"Host": "localhost", "Authorization": f"Bearer {TOKEN}"},
            {"Host": "localhost", "X-Forwarded-For": "", "Connection": "X-Forwarded-For"},
        ]:
            connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
            answer = exchange(connection, "/v1/run", {"source": MOODY, "args": {"a": 4}}, headers)
            self.assert_fails(answer, 403, "forbidden", "has no token")
        self.assertEqual(replica.run(MOODY, a=4).status, 200)

    def test_no_request_fails_when_a_replica_is_killed(self) -> None:
        self.start_redis()
        replicas = [self.start_replica(), self.start_replica()]
        port = self.start_nginx(replicas)
        certificate = str(self.folder / "certificate.pem")
        context = ssl.create_default_context(cafile=certificate)

        def ask(path: str, body: Any, token: str = TOKEN) -> Answer:
            connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
            return exchange(connection, path, body, {"Authorization": f"Bearer {token}"})

        self.assert_fails(ask("/v2", None, "wrong"), 401, "unauthorized")
        module = ask("/v1/kernels", {"source": SAXPY}).json["id"]
        killed = threading.Event()

        def load(a: int) -> None:
            after = 0
            while after < 25:
                answer = ask("/v1/run", {"id": module, "args": {"a": a, "x": [1, 2]}})
                self.assertEqual(answer.status, 200, answer.body)
                self.assertEqual(answer.json["outputs"], {"y": [a, 2 * a]})
                after += killed.is_set()

        with ThreadPoolExecutor(6) as pool:
            clients = pool.map(load, range(6))
            try:
                wait_until(lambda: all(each.log().count('run" 200') > 25 for each in replicas))
                replicas[0].process.kill()
            finally:
                killed.set()
            list(clients)

        output = subprocess.check_output(
            [
                str(PROGRAM),
                "run",
                "examples/saxpy.c",
                "a=2",
                "x=[1,2]",
                "--ca-file",
                certificate,
                "--remote",
                f"https://127.0.0.1:{port}",
            ],
            cwd=ROOT,
            env={"LANEWISE_TOKEN": TOKEN},
        )
        self.assertEqual(output, b"y = [2, 4]\n")


if __name__ == "__main__":
    for program in "redis-server", "nginx", "openssl":
        if not shutil.which(program, path=ENVIRONMENT["PATH"]):
            skip(program)
    unittest.main()
