"""Where the client sends its token and its source, and what messages show. All on loopback."""

import http.server
import shutil
import socket
import ssl
import subprocess
import threading
import unittest
from collections.abc import Sequence

from replica import ENVIRONMENT, PROGRAM, ROOT, ServerTest, make_certificate, skip

EXPLAIN = "explain", "examples/saxpy.c"
PROXY_VARIABLES = "http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"


class Stranger(http.server.HTTPServer):
    """Answers 502 to anything, and counts the requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        server: "Stranger"

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.server.requests += 1
            self.send_error(502)

        do_CONNECT = do_POST

        def log_message(self, *_: object) -> None:
            pass

    def __init__(self, tls: ssl.SSLContext | None):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.requests = 0
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)


class Secrets(ServerTest):
    def stranger(self, tls: ssl.SSLContext | None = None) -> Stranger:
        server = self.enterContext(Stranger(tls))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server

    def failure(self, *words: str, under: Sequence[str] = (), **variables: str) -> str:
        """What a command that must fail prints."""
        done = subprocess.run(
            [*under, str(PROGRAM), *words],
            capture_output=True,
            text=True,
            cwd=ROOT,
            env=ENVIRONMENT | variables,
            timeout=60,
        )
        self.assertIn(done.returncode, (1, 2), words)
        return done.stdout + done.stderr

    def test_loopback_bypasses_every_proxy(self) -> None:
        server, proxy = self.stranger(), self.stranger()
        variables = dict.fromkeys(PROXY_VARIABLES, f"http://127.0.0.1:{proxy.server_port}")
        hosts = "127.0.0.1", "127.1", "0x7f000001", "LOCALHOST", "user:word@localhost"
        for host in hosts:
            for scheme in "http", "https":
                url = f"{scheme}://{host}:{server.server_port}"
                self.failure(*EXPLAIN, "--remote", url, under=(), **variables)
        self.assertEqual((server.requests, proxy.requests), (len(hosts), 0))
        # The proxy is asked for any other host, whose name is then never looked up.
        self.failure(*EXPLAIN, "--remote", "http://elsewhere.test", under=(), **variables)
        self.assertEqual(proxy.requests, 1)

    def test_no_message_shows_a_password(self) -> None:
        closed = self.enterContext(socket.socket())
        closed.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{closed.getsockname()[1]}"
        stranger = f"127.0.0.1:{self.stranger().server_port}"
        cases = [
            ([*EXPLAIN, "--remote", f"http://u:hunter2@{nobody}"], f"reach http://{nobody}:"),
            ([*EXPLAIN, "--remote", f"http://u:hunter2@{stranger}"], f"//{stranger} answered"),
            ([*EXPLAIN, "--remote", f"http://{nobody}/hunter2@h"], "cannot reach"),
            ([*EXPLAIN, f"--remot=http://u:hunter2@{nobody}"], "--remot="),
            (["explain", f"http://u:hunter2@{nobody}"], "cannot read"),
            (["serve", f"redis://:hunter2@{nobody}"], "not expected"),
            (["serve", "--listen", f"http://u:hunter2@{nobody}"], "not an address"),
        ]
        for url in [
            "htp://u:hunter2@HOST",
            "u:hunter2@HOST",
            "SCHEME://u:hunter2",
            "SCHEME://u:a/hunter2@HOST",
            "SCHEME://u:a hunter2@HOST",
            "SCHEME://u:%00hunter2@HOST",
            "SCHEME://HOST#hunter2@h",
            "SCHEME://HOST?password=hunter2",
        ]:
            url = url.replace("HOST", nobody)
            cases.append(([*EXPLAIN, "--remote", url.replace("SCHEME", "http")], "not valid ("))
            store = ["serve", "--listen=127.0.0.1:0", "--store", url.replace("SCHEME", "redis")]
            cases.append((store, "redis://[[USER]:PASSWORD@]HOST"))
        for words, cause in cases:
            with self.subTest(words):
                message = self.failure(*words)
                self.assertIn(cause, message)
                self.assertNotIn("hunter2", message)
        for proxy in f"htp://u:hunter2@{nobody}", "http://u:hunter2", f"http://u:hunter2@{nobody}":
            message = self.failure(*EXPLAIN, "--remote=http://elsewhere.test", http_proxy=proxy)
            self.assertIn("cannot reach", message)
            self.assertNotIn("hunter2", message)

    def test_a_ca_file_is_all_that_is_trusted(self) -> None:
        unnamed = self.failure(*EXPLAIN, "--remote=https://127.0.0.1:0", "--ca-file", "")
        self.assertIn("the path is empty", unnamed)
        own, other, system = self.scratch(), self.scratch(), self.scratch()
        certificate, key = make_certificate(own)
        shutil.copy(certificate, system / "ca-certificates.crt")
        subprocess.run(["openssl", "rehash", system], check=True)
        # For one command, the system trusts the server.
        mount = 'mount --bind "$0" /etc/ssl/certs && exec "$@"'
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(system)]
        if subprocess.run([*private, "true"], capture_output=True).returncode != 0:
            self.skipTest("a private mount namespace is not allowed")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        cases: list[tuple[list[str], int, str]] = [
            ([], 1, "status 502"),
            ([f"--ca-file={certificate}"], 1, "status 502"),
            ([f"--ca-file={make_certificate(other)[0]}"], 0, "--ca-file"),
            ([f"--ca-file={other}/absent"], 0, "--ca-file"),
        ]
        for flags, requests, cause in cases:
            server = self.stranger(tls)
            remote = f"--remote=https://127.0.0.1:{server.server_port}"
            self.assertIn(cause, self.failure(*EXPLAIN, remote, *flags, under=private))
            self.assertEqual(server.requests, requests, flags)


if __name__ == "__main__":
    if not shutil.which("openssl"):
        skip("openssl")
    unittest.main()
