"""Starts `lanewise serve` on loopback and talks to it, for the tests and the benchmark."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LANEWISE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "lanewise"
# No proxy, token, store or cache of the user's.
ENVIRONMENT = {"PATH": os.environ["PATH"] + ":/usr/sbin", "XDG_CACHE_HOME": "/dev/null"}
ENVIRONMENT |= {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}

SAXPY = """void saxpy(int n, float a, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}"""
# What it does depends on `a`: 0 crashes, -1 never ends, and the rest are doubled.
MOODY = """int f(int a) {
  for (volatile int share = 700 / a; share == -700;) {}
  return 2 * a;
}"""


def skip(missing: str) -> NoReturn:
    """Ends a test that lacks a program, as a failure if LANEWISE_NO_SKIP is set."""
    print(f"Skipped, because {missing} is not installed; ./dev peers installs it.")
    sys.exit(1 if os.environ.get("LANEWISE_NO_SKIP") else 77)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.01)


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for 127.0.0.1, and its key."""
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
        f"-subj /CN={folder.name} -addext subjectAltName=IP:127.0.0.1 -keyout key.pem "
        "-out certificate.pem".split(),
        cwd=folder,
        capture_output=True,
        check=True,
    )
    return folder / "certificate.pem", folder / "key.pem"


def descendants(process: int) -> list[int]:
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = int(stat.read_text().rpartition(")")[2].split()[1])
        except (OSError, IndexError):
            continue
        children.setdefault(parent, []).append(int(stat.parent.name))
    found = list(children.get(process, []))
    for each in found:
        found += children.get(each, [])
    return found


def status_of(process: int) -> dict[str, str]:
    """The fields of /proc/PID/status, or none if the process has ended."""
    try:
        lines = Path(f"/proc/{process}/status").read_text().splitlines()
    except OSError:
        return {}
    fields = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
    return {} if fields.get("State", "Z").startswith("Z") else fields


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


def read_answer(connection: socket.socket) -> Answer:
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Answer(response.status, response.headers, response.read())


def exchange(
    connection: http.client.HTTPConnection, path: str, body: Any, headers: dict[str, str]
) -> Answer:
    """GETs, or POSTs a body: bytes as they are, and anything else as JSON."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


class Replica:
    def __init__(
        self, *flags: str, token: str = "", program: Path = PROGRAM, port: int = 0, **options: Any
    ):
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.log_file = tempfile.NamedTemporaryFile("w")
        self.process = subprocess.Popen(
            [str(program), "serve", "--listen", f"127.0.0.1:{port}", *flags],
            stdout=subprocess.PIPE,
            stderr=self.log_file,
            text=True,
            env={**ENVIRONMENT, "LANEWISE_TOKEN": token},
            **options,
        )
        assert self.process.stdout
        with self.process.stdout as output:
            self.url = output.readline().removeprefix("Listening on ").strip()
        if not self.url:
            with self.log_file:
                raise RuntimeError(f"exit status {self.process.wait()}: {self.log()}")
        self.port = int(self.url.rpartition(":")[2])

    def __enter__(self) -> "Replica":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        with self.log_file:
            assert "Sanitizer: " not in self.log(), self.log()

    def log(self) -> str:
        return Path(self.log_file.name).read_text()

    def ask(self, path: str, body: Any = None, headers: dict[str, str] | None = None) -> Answer:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        return exchange(connection, path, body, {**self.headers, **(headers or {})})

    def run(self, source: str, **arguments: Any) -> Answer:
        return self.ask("/v1/run", {"source": source, "args": arguments})

    def add(self, source: str, **options: Any) -> str:
        answer = self.ask("/v1/kernels", {"source": source, "options": options})
        assert answer.status == 200, answer.body
        return str(answer.json["id"])

    def metric(self, name: str) -> float:
        lines = self.ask("/metrics").body.decode().splitlines()
        return next(
            float(line.split()[-1]) for line in lines if line.startswith(f"lanewise_{name} ")
        )

    def connect(self, start: bytes = b"") -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sendall(start)
        return connection

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


class ServerTest(unittest.TestCase):
    def start(self, *flags: str, **options: Any) -> Replica:
        return self.enterContext(Replica(*flags, **options))

    def scratch(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_fails(self, answer: Answer, status: int, code: str, cause: str = "") -> None:
        """The message must name the cause and, after a semicolon, what to do."""
        self.assertEqual(
            (answer.status, answer.json.get("code")), (status, code), answer.body[:500]
        )
        self.assertIn(cause, answer.json["error"])
        self.assertIn("; ", answer.json["error"])
