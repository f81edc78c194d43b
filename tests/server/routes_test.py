"""What each route answers."""

import base64
import json
import math
import struct
import subprocess
import unittest
from typing import Any

from replica import MOODY, SAXPY, Answer, Replica, ServerTest, wait_until

COPY = "void f(int n, const {0} x[n], {0} y[n]) {{ while (n--) y[n] = x[n]; }}"


def tensor(name: str, datatype: str, shape: list[int], data: Any) -> dict[str, Any]:
    binary = isinstance(data, bytes)
    elements = {"parameters": {"binary_data_size": len(data)}} if binary else {"data": data}
    return {"name": name, "datatype": datatype, "shape": shape, **elements}


class Routes(ServerTest):
    server: Replica

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = cls.enterClassContext(Replica())

    def infer(self, model: str, request: dict[str, Any], tail: bytes) -> Answer:
        head = json.dumps(request).encode()
        return self.server.ask(
            f"/v2/models/{model}/infer",
            head + tail,
            {"Inference-Header-Content-Length": str(len(head))},
        )

    def test_run_by_source_and_by_id(self) -> None:
        arguments = {"a": 2, "x": [1, 2, 3], "y": [4, 5, 6]}
        for module in {"source": SAXPY}, {"id": self.server.add(SAXPY), "function": "saxpy"}:
            answer = self.server.ask("/v1/run", {**module, "args": arguments}).json
            self.assertEqual(list(answer), ["result", "outputs", "timings"])
            self.assertEqual((answer["result"], answer["outputs"]), (None, {"y": [6, 9, 12]}))
        self.assertRegex(self.server.log(), r'127.0.0.1:\d+ POST "/v1/run" 200 ok [\d.]+ ms')

    def test_numbers_survive_exactly(self) -> None:
        for ctype, values in {
            "double": [0.1, 5e-324, 1.7976931348623157e308, -0.0, "NaN", "Infinity", "-Infinity"],
            "long": [-(2**63), 2**63 - 1, 2**53 + 1],
            "unsigned long": [2**64 - 1],
            "int": [],
        }.items():
            answer = self.server.run(COPY.format(ctype), x=values)
            self.assertEqual(repr(answer.json["outputs"]["y"]), repr(values))
        bare = self.server.run(COPY.format("float") + '// "NaN', x=[math.nan, -math.inf])
        self.assertEqual(bare.json["outputs"]["y"], ["NaN", "-Infinity"])

    def test_forms_of_arguments(self) -> None:
        def copied(ctype: str, value: Any) -> Any:
            return self.server.run(COPY.format(ctype), x=value).json["outputs"]["y"]

        self.assertEqual(copied("int", [[1, 2], [3, 4]]), [1, 2, 3, 4])
        self.assertEqual(copied("_Bool", [True, False]), [1, 0])
        self.assertEqual(copied("unsigned char", "hé"), [104, 195, 169])
        untyped = '#include <stdio.h>\nvoid f(const void *p) { printf("%d", *(short *)p); }'
        answer = self.server.run(untyped, p={"type": "int16", "data": [-7]})
        self.assertEqual(answer.json["printed"], "-7")
        self.assert_fails(self.server.run(untyped, p=[1]), 400, "bad_arguments", '"type"')

    def test_bad_arguments(self) -> None:
        for value, cause in [
            ([1.5], "element 0"),
            ([1, None], "element 1"),
            ([[1], [2, 3]], "rows"),
            ([1, [2]], "rows"),
            ([[2], 1], "rows"),
            (3, "list"),
            ("text", "list"),
            ([2**63], "does not fit"),
            ([-(2**63) - 1], "does not fit"),
        ]:
            answer = self.server.run(COPY.format("long"), x=value)
            self.assert_fails(answer, 400, "bad_arguments", cause)
        self.assert_fails(self.server.run(SAXPY, a=1, x=[1], n=2), 400, "bad_arguments", "needs 2")
        self.assert_fails(self.server.run(SAXPY, a=[1], x=[1]), 400, "bad_arguments", "'a'")
        self.assert_fails(self.server.run(SAXPY, b=1), 400, "bad_arguments", "no parameter 'b'")

    def test_bad_requests(self) -> None:
        bodies: list[tuple[Any, str]] = [
            (b"", "not JSON"),
            (b'{"source": "\xff"}', "not JSON"),
            (b"{} {}", "not JSON"),
            ([], "an object"),
            ({}, "'source'"),
            ({"source": 1}, "a string"),
            ({"source": SAXPY, "arg": {}}, "'arg'"),
            ({"source": SAXPY, "id": "1"}, "both"),
            ({"source": SAXPY, "args": [1]}, "an object"),
            ({"source_base64": "?"}, "Base64"),
        ]
        for body, cause in bodies:
            self.assert_fails(self.server.ask("/v1/run", body), 400, "bad_request", cause)
        for options in {"fp": "fast"}, {"colour": "red"}, {"include": "headers"}:
            answer = self.server.ask("/v1/kernels", {"source": SAXPY, "options": options})
            self.assert_fails(answer, 400, "bad_option", next(iter(options)))
        answer = self.server.ask("/v1/run", {"source": SAXPY, "function": "saxpi"})
        self.assert_fails(answer, 404, "unknown_function", "saxpy")
        self.assert_fails(self.server.ask("/v1/run", {"id": "0" * 64}), 404, "unknown_kernel")
        self.assert_fails(self.server.ask("/v1/nothing"), 404, "not_found")
        self.assert_fails(self.server.ask("/v1/run"), 405, "method_not_allowed", "POST")

    def test_faults_of_kernels(self) -> None:
        answer = self.server.run("\nint f(void) { return b; }")
        self.assert_fails(answer, 422, "compile_error", "undeclared")
        self.assertEqual(answer.json["diagnostics"][0]["line"], 2)
        self.assert_fails(self.server.run(MOODY, a=0), 422, "kernel_crashed", "by zero")
        # No recent CPU has XOP.
        foreign = {"id": self.server.add(MOODY, cpu="bdver2"), "args": {"a": 1}}
        self.assert_fails(self.server.ask("/v1/run", foreign), 422, "load_error", "lacks")

    def test_an_id_is_a_hash_of_source_and_options(self) -> None:
        add = self.server.add
        self.assertEqual(add(SAXPY), add(SAXPY, fp="strict"))
        self.assertEqual(add(SAXPY, fp="relaxed", width=4), add(SAXPY, width="4", fp="relaxed"))
        self.assertEqual(
            len(
                {
                    add(SAXPY),
                    add(SAXPY + " "),
                    add(SAXPY, fp="relaxed"),
                    add(SAXPY, define=["A", "B"]),
                    add(SAXPY, define="A"),
                }
            ),
            5,
        )
        changed = {
            "id": add("int f(void) { return A; }", define="A=1"),
            "options": {"define": "A=2"},
        }
        self.assertEqual(self.server.ask("/v1/run", changed).json["result"], 2)

    def test_a_source_that_reads_the_clock_is_compiled_anew(self) -> None:
        source = "int f(void) { return NOW[4] << 16 | NOW[6] << 8 | NOW[7]; }"

        def run(**module: Any) -> int:
            return int(self.server.ask("/v1/run", module).json["result"])

        module = self.server.add(source, define="NOW=__TIME__")
        first = run(id=module)
        wait_until(lambda: run(source=source, options={"define": "NOW=__TIME__"}) != first)
        compiles = self.server.metric("compiles_total")
        self.assertNotEqual(run(id=module), first)
        self.assertEqual(self.server.metric("compiles_total"), compiles)

    def test_what_was_compiled(self) -> None:
        path = "/v1/kernels/" + self.server.add(SAXPY, cpu="x86-64-v4", width=16)
        module = self.server.ask(path).json
        self.assertEqual(
            (module["functions"][0]["name"], module["loops"][0]["width"]), ("saxpy", 16)
        )
        self.assertIn(b"<16 x float>", self.server.ask(path + "/ir").body)
        self.assertIn(b"%zmm", self.server.ask(path + "/asm").body)
        self.assertEqual(self.server.ask(path + "/object").body[:4], b"\x7fELF")

    def test_ir_and_bitcode(self) -> None:
        text = "define i32 @f(i32 %a) {\n %b = add i32 %a, 1\n ret i32 %b\n}"
        bitcode = subprocess.check_output(["llvm-as-22"], input=text.encode())
        for source in {"source": text}, {"source_base64": base64.b64encode(bitcode).decode()}:
            answer = self.server.ask("/v1/run", {**source, "language": "ir", "args": {"a": 1}})
            self.assertEqual(answer.json["result"], 2)

    def test_bench(self) -> None:
        answer = self.server.ask("/v1/bench", {"source": SAXPY, "args": {"a": 1, "x": [1] * 99}})
        builds = answer.json["vectorizers"]
        self.assertEqual((list(builds), builds["none"]["speedup"]), (["own", "llvm", "none"], 1))
        self.assertGreater(builds["own"]["call_ns"], 0)
        crash = self.server.ask("/v1/bench", {"source": MOODY, "args": {"a": 0}})
        self.assert_fails(crash, 422, "kernel_crashed")

    def test_inference_mixes_json_and_binary(self) -> None:
        model = self.server.add(SAXPY) + ".saxpy"
        x = struct.pack("<4f", 1, 2, 3, 4)
        inputs = [
            tensor("a", "INT8", [1], b"\x02"),
            tensor("x", "FP32", [4], x),
            tensor("y", "FP32", [2, 2], [[1, 1], [1, 1]]),
        ]
        answer = self.infer(model, {"id": "mine", "inputs": inputs}, b"\x02" + x).json
        y = {**tensor("y", "FP32", [2, 2], [3, 5, 7, 9]), "parameters": {"stated_shape": "2,2"}}
        self.assertEqual((answer["id"], answer["outputs"]), ("mine", [y]))
        outputs = [{"name": "y", "parameters": {"binary_data": True}}]
        binary = self.infer(model, {"inputs": inputs, "outputs": outputs}, b"\x02" + x)
        length = int(binary.headers["Inference-Header-Content-Length"])
        self.assertEqual(binary.body[length:], struct.pack("<4f", 3, 5, 7, 9))

    def test_a_shape_is_checked_and_gives_sizes(self) -> None:
        source = "int f(int n, int m, const int a[n][m]) { return a[n - 1][0]; }"
        rows = [[1, 2, 3], [4, 5, 6]]
        for a in rows, {"type": "int32", "data": rows}:
            self.assertEqual(self.server.run(source, a=a).json["result"], 4)
            answer = self.server.run(source, n=3, m=2, a=a)
            self.assert_fails(answer, 400, "bad_arguments", "shape [2, 3]")
        for inputs, cause in [
            ([tensor("a", "INT32", [2, 3], rows), tensor("m", "INT32", [1], [2])], "m=2"),
            ([tensor("a", "INT32", [3, 2], rows)], "stated shape is [3, 2]"),
        ]:
            answer = self.infer(self.server.add(source), {"inputs": inputs}, b"")
            self.assert_fails(answer, 400, "bad_arguments", cause)

    def test_addresses_make_arrays_overlap(self) -> None:
        def copied(address: int, y: list[int]) -> Answer:
            return self.server.run(
                COPY.format("int"),
                x={"type": "int32", "data": [1, 2, 3], "address": 4},
                y={"type": "int32", "data": y, "address": address},
            )

        self.assertEqual(copied(0, [0, 1, 2]).json["outputs"]["y"], [3, 3, 3])
        self.assertEqual(copied(1 << 50, [0, 0, 0]).json["outputs"]["y"], [1, 2, 3])
        self.assert_fails(copied(0, [0, 1, 9]), 400, "bad_arguments", "differ")
        self.assert_fails(copied(15, [0, 0, 0]), 400, "bad_arguments", "aligned")
        self.assert_fails(copied(2**64 - 4, [0, 0, 0]), 400, "bad_arguments", "too high")

    def test_a_raw_body_is_the_only_input(self) -> None:
        def raw(source: str, body: bytes) -> Answer:
            path = f"/v2/models/{self.server.add(source)}/infer"
            return self.server.ask(path, body, {"Inference-Header-Content-Length": "0"})

        many = struct.pack("<40000i", *range(40000))
        for source, body, wanted in [
            (COPY.format("int"), many, many),
            (COPY.format("int"), b"", b""),
            ("void f(char x[2]) { x[1] = x[0]; }", b"ab", b"aa"),
            (MOODY, struct.pack("<i", 21), struct.pack("<i", 42)),
        ]:
            answer = raw(source, body)
            length = int(answer.headers["Inference-Header-Content-Length"])
            self.assertEqual(answer.body[length:], wanted)
        self.assert_fails(raw(COPY.format("int"), bytes(6)), 400, "bad_arguments", "6 bytes")
        self.assert_fails(raw(MOODY, bytes(8)), 400, "bad_arguments", "one int32")
        self.assert_fails(raw(SAXPY, bytes(4)), 400, "bad_arguments", "no value for 'a'")
        self.assert_fails(raw("void f(int *a, int *b) {}", b""), 400, "bad_request", "several")
        self.assert_fails(raw("void f(void) {}", b""), 400, "bad_request", "none")

    def test_bad_tensors(self) -> None:
        model = self.server.add(COPY.format("float"))
        four = bytes(4)
        for inputs, tail, code, cause in [
            ([tensor("x", "FP32", [2], four)], four, "bad_arguments", "8 bytes"),
            ([tensor("x", "FP32", [2], [1])], b"", "bad_arguments", "1 elements"),
            ([tensor("x", "FP32", [2**40, 2**40], [])], b"", "bad_arguments", "overflows"),
            ([tensor("x", "BYTES", [2], four)], four, "bad_arguments", "BYTES"),
            ([tensor("x", "INT32", [1], four)], four, "bad_arguments", "float32"),
            ([tensor("x", "FP32", [1], four)] * 2, four * 2, "bad_arguments", "twice"),
            ([tensor("n", "INT32", [2], [1, 2])], b"", "bad_arguments", "[1]"),
            ([tensor("x", "FP32", [-1], [])], b"", "bad_request", "shape"),
            ([tensor("x", "FP32", [1], four)], b"", "bad_request", "binary_data_size"),
            ([tensor("x", "FP32", [1], four)], four * 2, "bad_request", "binary_data_size"),
        ]:
            self.assert_fails(self.infer(model, {"inputs": inputs}, tail), 400, code, cause)

    def test_every_described_route_answers(self) -> None:
        module = self.server.add("int f(void) { return 1; }")
        bodies: dict[str, Any] = {"infer": {"inputs": []}, "kernels": {"source": SAXPY}}
        paths = self.server.ask("/openapi.json").json["paths"]
        for path, methods in paths.items():
            body = bodies.get(path.split("/")[-1], {"id": module}) if "post" in methods else None
            answer = self.server.ask(
                path.format(id=module, model=module + ".%66", name="theme.css"), body
            )
            self.assertEqual(answer.status, 200, path)
            content = next(iter(methods.values()))["responses"]["200"]["content"]
            self.assertIn(answer.headers.get_content_type(), content, path)
        self.assertEqual(len(paths), 17)
        self.assertGreater(self.server.metric('requests_total{route="/v2",status="200"}'), 0)


if __name__ == "__main__":
    unittest.main()
