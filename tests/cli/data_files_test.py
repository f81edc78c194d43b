"""Tables, JSON and sound, through `lanewise run`."""

import json
import struct
import subprocess
import unittest
import wave

from replica import ENVIRONMENT, PROGRAM, ServerTest

SOURCE = """
void turn(int h, int w, const double x[h][w], double y[w][h]) {
  for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) y[j][i] = x[i][j];
}
void swap(int n, const short x[n][2], short y[n][2]) {
  while (n--) y[n][0] = x[n][1], y[n][1] = x[n][0];
}
void copy(int n, const float x[n], float y[n]) { while (n--) y[n] = x[n]; }
struct point { int id; float v[2]; };
void points(int n, const struct point x[n], struct point y[n]) { while (n--) y[n] = x[n]; }
"""


class DataFiles(ServerTest):
    def setUp(self) -> None:
        self.folder = self.scratch()
        (self.folder / "k.c").write_text(SOURCE)

    def call(self, words: str, status: int = 0) -> str:
        command = [str(PROGRAM), "run", "k.c", *words.split()]
        done = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def saved(self, name: str) -> str:
        return (self.folder / name).read_text()

    def test_a_matrix_keeps_its_shape_in_each_format(self) -> None:
        for place in "", f"--remote={self.start().url}":
            names = [f"y.{extension}" for extension in ("csv", "tsv", "txt", "json", "npy")]
            saves = " ".join(f"--save y={name}" for name in names)
            self.call(f"turn {place} x=[[1,2,0.1],[4,5,1e300]] {saves}")
            self.assertEqual(self.saved("y.csv"), "1,4\n2,5\n0.1,1e+300\n")
            self.assertEqual(json.loads(self.saved("y.json")), [[1, 4], [2, 5], [0.1, 1e300]])
            self.assertIn(b"(3, 2)", (self.folder / "y.npy").read_bytes())
            for name in names:
                sizes = "w=2" * name.endswith(".txt")
                self.call(f"turn {place} x=@{name} {sizes} --save y=back.tsv")
                self.assertEqual(self.saved("back.tsv"), "1\t2\t0.1\n4\t5\t1e+300\n", name)
        self.assertIn("shape [1, 3]", self.call("swap x=[[1,2,3]]", status=1))

    def test_a_struct_takes_a_row_by_its_headings(self) -> None:
        (self.folder / "x.csv").write_text("v[1];note;id;v[0]\n2,5;a;7;1\n")
        self.call("points x=@x.csv --save y=y.csv")
        self.assertEqual(self.saved("y.csv"), "id,v[0],v[1]\n7,1,2.5\n")

    def test_sound_is_frames_by_channels_and_keeps_its_rate(self) -> None:
        with wave.open(str(self.folder / "x.wav"), "wb") as sound:
            sound.setparams((2, 2, 8000, 0, "NONE", ""))
            sound.writeframes(struct.pack("<4h", 16384, -32768, 3, 4))
        self.call("swap x=@x.wav --save y=y.wav")
        with wave.open(str(self.folder / "y.wav")) as result:
            self.assertEqual(result.getparams()[:4], (2, 2, 8000, 2))
            self.assertEqual(struct.unpack("<4h", result.readframes(2)), (-32768, 16384, 4, 3))
        self.assertIn("[0.5, -1, ", self.call("copy x=@x.wav"))
        self.call("copy x=[0.25,2] --save y=y.wav --rate 100")
        self.assertIn("[0.25, 2]", self.call("copy x=@y.wav"))
        whole = (self.folder / "x.wav").read_bytes()
        (self.folder / "x.wav").write_bytes(whole[:-4])
        self.assertIn("cut short", self.call("swap x=@x.wav", status=1))


if __name__ == "__main__":
    unittest.main()
