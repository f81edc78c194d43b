"""Triton's stock Python client, on NumPy arrays."""

import importlib
import os
import sys
import unittest
from typing import Any

from replica import MOODY, ROOT, Replica, skip

try:
    numpy: Any = importlib.import_module("numpy")
    triton: Any = importlib.import_module("tritonclient.http")
    utilities: Any = importlib.import_module("tritonclient.utils")
except (ImportError, RuntimeError):
    PYTHON = ROOT / "build-triton/bin/python"
    if not PYTHON.exists() or PYTHON.samefile(sys.executable):
        skip("tritonclient.http")
    os.execv(PYTHON, [str(PYTHON), *sys.argv])

TYPES = {
    "bool": "_Bool",
    "int8": "signed char",
    "uint8": "unsigned char",
    "int16": "short",
    "uint16": "unsigned short",
    "int32": "int",
    "uint32": "unsigned",
    "int64": "long",
    "uint64": "unsigned long",
    "float16": "_Float16",
    "float32": "float",
    "float64": "double",
}
SOURCE = """double scale(int n, double a, const float x[n], float y[n]) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += y[i] += a * x[i];
  return sum;
}""" + "".join(
    f"void {name}(int n, const {c} x[n], {c} y[n]) {{ while (n--) y[n] = x[n]; }}"
    for name, c in TYPES.items()
)


class Triton(unittest.TestCase):
    def setUp(self) -> None:
        self.server = self.enterContext(Replica())
        self.client = self.enterContext(
            triton.InferenceServerClient(f"127.0.0.1:{self.server.port}")
        )
        self.module = self.server.add(SOURCE)

    def infer(self, model: str, binary: bool, wanted: list[str], **arrays: Any) -> Any:
        inputs = [
            triton.InferInput(
                name, array.shape, triton._infer_input.np_to_triton_dtype(array.dtype)
            ).set_data_from_numpy(array, binary_data=binary)
            for name, array in arrays.items()
        ]
        outputs = [triton.InferRequestedOutput(name, binary_data=binary) for name in wanted]
        return self.client.infer(model, inputs, outputs=outputs or None)

    def test_health_and_metadata(self) -> None:
        model = f"{self.module}.scale"
        self.assertTrue(self.client.is_server_live() and self.client.is_server_ready())
        self.assertTrue(self.client.is_model_ready(model))
        self.assertFalse(self.client.is_model_ready(f"{self.module}.other"))
        self.assertIn("binary_tensor_data", self.client.get_server_metadata()["extensions"])
        self.assertEqual(
            self.client.get_model_metadata(model)["outputs"],
            [
                {"name": "result", "datatype": "FP64", "shape": [1]},
                {"name": "y", "datatype": "FP32", "shape": [-1]},
            ],
        )

    def test_binary_and_json(self) -> None:
        x = numpy.arange(30000, dtype="float32").reshape(100, 300)
        for binary, wanted in (True, ""), (True, "y result"), (False, "result y"):
            answer = self.infer(
                f"{self.module}.scale",
                binary,
                wanted.split(),
                a=numpy.array([2.0]),
                x=x,
                y=numpy.ones_like(x),
            )
            numpy.testing.assert_array_equal(answer.as_numpy("y"), 2 * x + 1, strict=True)
            self.assertEqual(answer.as_numpy("result").tolist(), [30000**2])

    def test_every_datatype(self) -> None:
        for name in TYPES:
            values = [True, False]
            if name != "bool":
                limits = numpy.iinfo(name) if "int" in name else numpy.finfo(name)
                values = [limits.min, limits.max, 1 if "int" in name else numpy.nan]
            x = numpy.array(values, dtype=name)
            for binary in True, False:
                answer = self.infer(f"{self.module}.{name}", binary, ["y"], x=x)
                numpy.testing.assert_array_equal(answer.as_numpy("y"), x, strict=True)

    def test_bfloat16_and_complex_numbers(self) -> None:
        model = self.server.add(
            "void f(int n, const __bf16 x[n], float _Complex z[n], __bf16 y[n]) {"
            "  while (n--) z[n] *= (float)x[n], y[n] = -x[n]; }"
        )
        z = numpy.array([1 + 2j, 3 + 4j], "complex64")
        inputs = [triton.InferInput("x", [2], "BF16"), triton.InferInput("z", [2, 2], "FP32")]
        # Newer clients take the dtype of ml_dtypes, and older ones cut a float32 short.
        inputs[0].set_data_from_numpy(numpy.array([1.5, -2], utilities.triton_to_np_dtype("BF16")))
        inputs[1].set_data_from_numpy(z.view("float32").reshape(2, 2))
        answer = self.client.infer(model, inputs)
        self.assertEqual(answer.as_numpy("y").tolist(), [-1.5, 2])
        self.assertEqual(answer.as_numpy("z").view("complex64").tolist(), [[1.5 + 3j], [-6 - 8j]])

    def test_errors_reach_the_user(self) -> None:
        with self.assertRaisesRegex(Exception, "takes elements of float32, and the array holds"):
            self.infer(f"{self.module}.float32", True, [], x=numpy.zeros(500000))
        with self.assertRaisesRegex(Exception, "no module with the id"):
            self.infer("absent.f", True, [], x=numpy.zeros(2000000))
        with self.assertRaisesRegex(Exception, "divided an integer by zero"):
            self.infer(self.server.add(MOODY), True, [], a=numpy.array([0]))


if __name__ == "__main__":
    unittest.main()
