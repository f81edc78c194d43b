"""Measures `lanewise serve` on loopback. Run it as `./dev bench-serve [PARTS]`."""

import argparse
import ctypes
import http.client
import json
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from replica import BUILD, MOODY, SAXPY, Replica, descendants, status_of, wait_until

MEGABYTE = 1 << 20


def wrk(replica: Replica, connections: int, requests: int, faults: float = 0) -> dict[str, float]:
    script = Path(__file__).with_name("load.lua")
    command = ["wrk", f"-t{connections}", f"-c{connections}", "-d300", "--timeout", "30"]
    command += ["-s", str(script), replica.url, "--", replica.add(MOODY)]
    command += [str(requests // connections), str(faults)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        finished = 0
        for line in process.stdout:
            finished += line == "finished\n"
            # Otherwise wrk waits for its whole duration.
            if line == "finished\n" and finished == connections:
                process.send_signal(signal.SIGINT)
    return dict(json.loads(line))


def megabytes(process: int, field: str) -> float:
    return int(status_of(process).get(field, "0 kB").split()[0]) / 1024


def cached() -> bool:
    with Replica() as replica:
        alone = wrk(replica, 1, 5000)
        many = wrk(replica, 8, 20000)
    fork = subprocess.check_output(BUILD / "bench/lanewise_fork_cost", text=True).strip()
    print(f"A cached kernel: {many['answered'] / many['seconds']:.0f} requests a second on 8")
    print(f"  connections; a median of {alone['median_ms']:.2f} ms on one; a bare fork, {fork} µs")
    return alone["right"] + many["right"] == 25000


def first() -> bool:
    library = ctypes.CDLL(str(BUILD / "liblanewise.so"))
    library.lw_engine_create.restype = library.lw_compile.restype = ctypes.c_void_p
    engine = ctypes.c_void_p(library.lw_engine_create(None, None))
    times: dict[str, list[float]] = {"library": [], "HTTP": []}
    right = True
    with Replica() as replica:
        for number in range(100):
            source = SAXPY.replace("x[i];", f"x[i] + {number};")
            start = time.perf_counter()
            size = ctypes.c_size_t(len(source))
            right &= bool(library.lw_compile(engine, source.encode(), size, None, None))
            middle = time.perf_counter()
            right &= replica.run(source, a=2, x=[1], y=[3]).json["outputs"]["y"] == [5 + number]
            times["library"].append(middle - start)
            times["HTTP"].append(time.perf_counter() - middle)
    here, there = (1000 * statistics.median(each) for each in times.values())
    print(f"A first compile and run: {there:.1f} ms, and {here:.1f} ms for the library's compile")
    print(f"  alone, a ratio of {there / here:.2f}")
    return right


def tensor() -> bool:
    size = 64 * MEGABYTE
    source = "void flip(long n, char x[n]) { for (long i = 0; i < n; i++) x[i] ^= 1; }"
    inputs = [dict(name="x", datatype="INT8", shape=[size], parameters={"binary_data_size": size})]
    header = json.dumps({"inputs": inputs, "parameters": {"binary_data_output": True}}).encode()
    with Replica() as replica:
        request = (
            f"POST /v2/models/{replica.add(source)}.flip/infer HTTP/1.1\r\nHost: localhost\r\n"
            f"Inference-Header-Content-Length: {len(header)}\r\n"
            f"Content-Length: {len(header) + size}\r\n\r\n"
        ).encode() + (header + b"\2" * size)
        before = megabytes(replica.process.pid, "VmRSS")
        times = []
        right = True
        # One buffer for all answers, so that the client's page faults are not timed.
        body = bytearray(size + 4096)
        for _ in range(10):
            start = time.perf_counter()
            with replica.connect(request) as connection:
                answer = http.client.HTTPResponse(connection)
                answer.begin()
                length = answer.readinto(body)
            times.append(time.perf_counter() - start)
            right &= body.count(3, length - size, length) == size
        peak = megabytes(replica.process.pid, "VmHWM") - before
    print(f"A 64 MB tensor, in and out: {64 / statistics.median(times):.0f} MB/s; the server's")
    print(f"  memory peaks {peak:.0f} MB above its rest, in pages that the worker shares")
    return right


def faults() -> bool:
    with Replica("--run-timeout", "0.25", "--workers", "64", "--log-level", "off") as replica:

        def holdings() -> str:
            wait_until(lambda: replica.metric("connections") == 1)
            processes = [replica.process.pid, *descendants(replica.process.pid)]
            memory = sum(megabytes(process, "RssAnon") for process in processes)
            return f"{memory:.1f} MB, {replica.descriptors()} descriptors"

        wrk(replica, 10, 2000, 0.05)
        before = holdings()
        run = wrk(replica, 10, 50000, 0.05)
        print(f"With 5% of requests crashing, hanging or malformed: {run['right']} of")
        print(f"  {run['answered']} answers are right; {before} before, and {holdings()} after")
    return run["right"] == 50000


def shared() -> bool:
    with tempfile.NamedTemporaryFile("w") as clients:
        print("greedy g-token\nmodest m-token", file=clients, flush=True)
        replica = Replica("--clients", clients.name, "--log-level", "off", token="public")
    with replica, ExitStack() as connections:
        kernel = replica.add(MOODY)
        body = json.dumps({"id": kernel, "args": {"a": -1}})
        endless = (
            "POST /v1/run HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer g-token\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
        for _ in range(150):
            connections.enter_context(replica.connect(endless.encode()))
        wait_until(lambda: replica.metric("runs_queued") == 128)
        times = []
        right = 0
        for _ in range(100):
            start = time.perf_counter()
            small = {"id": kernel, "args": {"a": 4}}
            answer = replica.ask("/v1/run", small, {"Authorization": "Bearer m-token"})
            times.append(1000 * (time.perf_counter() - start))
            right += answer.json.get("result") == 8
        queued = replica.metric("runs_queued")
        start = time.perf_counter()
        connections.close()
        wait_until(lambda: replica.metric("runs_active") == 0)
        ending = 1000 * (time.perf_counter() - start)
    print(f"Beside another client's {queued:.0f} endless kernels in the queue: {right} of 100")
    print(f"  small runs are right, in a median of {statistics.median(times):.1f} ms and at worst")
    print(f"  {max(times):.0f}. That client's work ends {ending:.0f} ms after it hangs up.")
    return right == 100


def main() -> int:
    parts: dict[str, Callable[[], bool]] = {
        part.__name__: part for part in (cached, first, tensor, faults, shared)
    }
    parser = argparse.ArgumentParser(prog="./dev bench-serve", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; by default, all")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    return 0 if all([parts[name]() for name in chosen]) else 1


if __name__ == "__main__":
    sys.exit(main())
