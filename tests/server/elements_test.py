"""Complex, half and wide numbers, and structs, over HTTP."""

import json
import struct
import unittest
from typing import Any

from replica import Answer, ServerTest

NUMBERS = """__int128 f(int n, float _Complex a, __int128 k, const _Float16 x[n],
                        double _Complex z[n], unsigned __int128 w[n]) {
  while (n--) z[n] += a * (float)x[n], w[n] += 1;
  return -k;
}"""
RECORDS = """struct in { short v[2]; float _Complex z; };
struct p { _Bool on; struct in data; };
void f(int n, struct p x[n]) { while (n--) x[n].data.v[1]++; }"""
ONE = {"on": 1, "data": {"v": [2, 3], "z": [4, 5]}}
NEXT = {"on": 1, "data": {"v": [2, 4], "z": [4, 5]}}


def tensor(name: str, datatype: str, shape: list[int], data: list[Any]) -> dict[str, Any]:
    return {"name": name, "datatype": datatype, "shape": shape, "data": data}


class Elements(ServerTest):
    def setUp(self) -> None:
        self.server = self.start()

    def refuses(self, answer: Answer, cause: str) -> None:
        self.assert_fails(answer, 400, "bad_arguments", cause)

    def test_numbers_in_json(self) -> None:
        good = {"a": [1, 2], "k": -(2**100), "x": [0.5], "z": [[1, "Infinity"]], "w": [2**128 - 2]}
        answer = self.server.run(NUMBERS, **good).json
        self.assertEqual(answer["result"], 2**100)
        self.assertEqual(answer["outputs"], {"z": [[1.5, "Infinity"]], "w": [2**128 - 1]})
        cases: list[tuple[dict[str, Any], str]] = [
            ({"z": [1, 2]}, "a row of its two parts"),
            ({"a": [1, 2, 3]}, "its two parts"),
            ({"k": 1e30}, "in digits alone"),
            ({"k": 2**127}, "does not fit 'k'"),
            ({"w": [2**128]}, "does not fit 'w'"),
            ({"x": [1e5]}, "does not fit float16"),
            ({"x": [{"a": 1}]}, "not a number"),
            ({"x": 2**64}, "give a list"),
        ]
        for change, cause in cases:
            self.refuses(self.server.run(NUMBERS, **{**good, **change}), cause)

    def test_structs_in_json(self) -> None:
        # More than the values that JSON may have outside its arrays.
        answer = self.server.run(RECORDS, x=[ONE] * 20000)
        self.assertEqual(answer.json["outputs"]["x"], [NEXT] * 20000)
        self.assertEqual(self.server.run(RECORDS, x=[[1, 2, 3, 4, 5]]).json["outputs"]["x"], [NEXT])
        cases: list[tuple[Any, str]] = [
            ([ONE, {"on": 1}], "element 1 of 'x' lacks the field 'data'"),
            ([{**ONE, "off": 1}], "unknown field 'off'"),
            ([{**ONE, "on": 2}], "has 2 at .on"),
            ([{**ONE, "on": [1]}], "no number at .on"),
            ([{**ONE, "on": "yes"}], "not a struct of numbers"),
            ([{**ONE, "data": 1}], "no object for 'struct in'"),
            ([{"on": 1, "data": {"v": [1, 2, 3], "z": 0}}], "wrong shape for 'v'"),
            ([ONE, 1], "element 1 of 'x' is not a struct"),
            ([1, 2, 3, 4, 5], "a row of its 5 numbers"),
            ({"on": 1}, "a list of objects"),
            (ONE, "a list of objects"),
        ]
        for x, cause in cases:
            self.refuses(self.server.run(RECORDS, x=x), cause)
        deep: Any = 1
        for _ in range(40):
            deep = {"on": deep}
        self.assert_fails(self.server.run(RECORDS, x=[deep]), 413, "too_large", "--max-depth")
        many = {str(index): 1 for index in range(300)}
        self.assert_fails(self.server.run(RECORDS, x=[many]), 413, "too_large", "256 names")

    def test_rows_of_tensors(self) -> None:
        path = f"/v2/models/{self.server.add(NUMBERS)}.f"
        outputs = self.server.ask(path).json["outputs"]
        shapes = [(each["datatype"], each["shape"]) for each in outputs]
        self.assertEqual(shapes, [("UINT64", [1, 2]), ("FP64", [-1, 2]), ("UINT64", [-1, 2])])
        inputs = [
            tensor("a", "FP32", [1, 2], [1, 2]),
            tensor("k", "INT64", [1], [2]),
            tensor("x", "FP16", [1], [0.5]),
            tensor("w", "UINT64", [1, 2], [[2**64 - 1, 7]]),
        ]
        self.assertEqual(
            self.server.ask(f"{path}/infer", {"inputs": inputs}).json["outputs"],
            [
                tensor("result", "UINT64", [1, 2], [2**64 - 2, 2**64 - 1]),
                tensor("z", "FP64", [1, 2], [0.5, 1]),
                tensor("w", "UINT64", [1, 2], [0, 8]),
            ],
        )
        inputs[3] = tensor("w", "UINT64", [4], [1, 2, 3, 4])
        self.refuses(self.server.ask(f"{path}/infer", {"inputs": inputs}), "end its shape in 2")

    def test_structs_as_raw_bytes(self) -> None:
        module = self.server.ask("/v1/kernels", {"source": RECORDS}).json
        record = module["functions"][0]["parameters"][1]["record"]
        self.assertEqual(record["size"], 16)
        self.assertEqual([each["offset"] for each in record["fields"]], [0, 4])
        answer = self.server.ask(
            f"/v2/models/{module['id']}.f/infer",
            struct.pack("?3x2h2f", True, 2, 3, 4, 5),
            {"Inference-Header-Content-Length": "0"},
        )
        self.assertEqual(json.loads(answer.body[:-16])["outputs"][0]["shape"], [1, 16])
        self.assertEqual(struct.unpack("?3x2h2f", answer.body[-16:]), (True, 2, 4, 4, 5))


if __name__ == "__main__":
    unittest.main()
