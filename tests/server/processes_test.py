"""The server's own processes: how they start, what they hold, and how they end."""

import ctypes
import os
import shutil
import signal
import struct
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from replica import (
    BUILD,
    MOODY,
    PROGRAM,
    SAXPY,
    Replica,
    ServerTest,
    descendants,
    read_answer,
    status_of,
    wait_until,
)


def deny_seccomp() -> None:
    """Makes the system call `seccomp` fail in this process, as on a kernel without it."""
    load, jump_if_equal, give, seccomp, no_such_call, allow = (
        0x20,
        0x15,
        6,
        317,
        0x50026,
        0x7FFF0000,
    )
    steps = [
        (load, 0, 0, 0),
        (jump_if_equal, 0, 1, seccomp),
        (give, 0, 0, no_such_call),
        (give, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    prctl(no_new_privileges, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    prctl(
        set_seccomp,
        ctypes.c_ulong(filter_mode),
        struct.pack("HP", len(steps), ctypes.addressof(code)),
    )


class Processes(ServerTest):
    def test_workers_are_confined_and_hold_nothing(self) -> None:
        server = self.start(token="sesame")
        server.run(MOODY, a=1)

        def confined_workers() -> int:
            statuses = [status_of(each) for each in descendants(server.process.pid)]
            filters = int(status_of(server.process.pid)["Seccomp_filters"])
            return sum(int(each.get("Seccomp_filters", 0)) > filters for each in statuses)

        wait_until(lambda: confined_workers() == 3 and len(descendants(server.process.pid)) == 5)
        for process in descendants(server.process.pid):
            status = status_of(process)
            self.assertEqual((status["NoNewPrivs"], int(status["CapPrm"], 16)), ("1", 0))
            # Only root may look into a worker.
            if os.geteuid() == 0:
                self.assertEqual(Path(f"/proc/{process}/environ").read_bytes(), b"")
                if int(status["PPid"]) != server.process.pid:
                    self.assertEqual(os.listdir(f"/proc/{process}/fd"), ["0", "1", "2", "3"])

    def test_works_as_another_user(self) -> None:
        folder = self.scratch()
        folder.chmod(0o755)
        for name in "lanewise", "lanewise-compiler", "lanewise-runner":
            shutil.copy(BUILD / name, folder)
        nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        server = self.start(program=folder / "lanewise", **nobody)
        self.assertEqual(server.run(MOODY, a=4).json["result"], 8)

    def test_threads_are_capped(self) -> None:
        source = """void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
            static void count(void *n) { __atomic_fetch_add((int *)n, 1, __ATOMIC_SEQ_CST); }
            int f(void) { int n = 0; GOMP_parallel(count, &n, 8, 0); return n; }"""
        self.assertEqual(self.start().run(source).json["result"], 1)
        self.assertEqual(self.start("--max-threads=3").run(source).json["result"], 3)

    def test_refuses_to_start_without_a_sandbox(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "status 1: .*sandbox cannot .* seccomp filter"):
            self.start(preexec_fn=deny_seccomp)
        with self.assertRaisesRegex(RuntimeError, "status 1: .*cannot start .*lanewise-compiler"):
            self.start(program=Path(shutil.copy(PROGRAM, self.scratch())))

    def test_no_worker_outlives_a_killed_server(self) -> None:
        with ThreadPoolExecutor() as pool, Replica("--run-timeout=100") as server:
            pool.submit(server.run, MOODY, a=-1)
            wait_until(lambda: server.metric("runs_active") == 1)
            workers = descendants(server.process.pid)
        self.assertGreaterEqual(len(workers), 3)
        wait_until(lambda: not any(map(status_of, workers)))

    def test_replaces_parents_that_are_killed(self) -> None:
        server = self.start()
        processes = descendants(server.process.pid)
        for process in processes:
            if status_of(process).get("PPid") == str(server.process.pid):
                os.kill(process, signal.SIGKILL)
        wait_until(lambda: not any(map(status_of, processes)))
        self.assertEqual(server.run(MOODY, a=4).json["result"], 8)

    def test_sigterm_drains(self) -> None:
        server = self.start("--client-timeout=100")
        body = b'{"source": "int f(void) { return 7; }"}'
        head = b"POST /v1/run HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
        with server.connect(head + body) as idle, server.connect(head + body[:9]) as busy:
            read_answer(idle)
            workers = descendants(server.process.pid)
            server.process.terminate()
            self.assertEqual(idle.recv(1), b"")
            busy.sendall(body[9:])
            answer = read_answer(busy)
        self.assertEqual((answer.json["result"], answer.headers["Connection"]), (7, "close"))
        self.assertEqual(server.process.wait(), 0)
        self.assertFalse(any(map(status_of, workers)))

    def test_draining_has_a_deadline(self) -> None:
        with ThreadPoolExecutor() as pool:
            server = self.start("--run-timeout=100", "--drain-timeout=0.2")
            pool.submit(server.run, MOODY, a=-1)
            wait_until(lambda: server.metric("runs_active") == 1)
            server.process.terminate()
            self.assertEqual(server.process.wait(), 1)

    def test_faults_leave_nothing_behind(self) -> None:
        server = self.start()
        descriptors = server.descriptors()

        def request(number: int) -> None:
            if number % 10 == 0:
                self.assert_fails(server.run(MOODY, a=0), 422, "kernel_crashed")
            elif number % 10 == 1:
                self.assert_fails(server.run(SAXPY, x=[1]), 400, "bad_arguments")
            else:
                self.assertEqual(
                    server.run(SAXPY, a=number, x=[2]).json["outputs"], {"y": [2 * number]}
                )

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(request, range(400)))
        # The second compile leaves a precompiled header.
        wait_until(lambda: server.descriptors() == descriptors + 1)
        wait_until(lambda: len(descendants(server.process.pid)) == 5)
        self.assertEqual(server.metric("request_bytes"), 0)


if __name__ == "__main__":
    unittest.main()
