"""Runs a static x86-64 Linux program on a CPU with AVX-512, which Bochs emulates.

    python3 run.py BUILD PROGRAM < INPUT > OUTPUT

BUILD is Lanewise's build folder, which has the ROM. The input is read to its end before the
program starts.
"""

import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# The addresses and the size of memory are those of system.c. Nothing is ever shown on the screen,
# but Bochs needs a display and a ROM for it.
SETTINGS = """\
memory: guest=256, host=256
cpu: model=tigerlake, ips=1000000000, reset_on_triple_fault=0
romimage: file={rom}
vgaromimage: file=blank
optramimage1: file=image, address=0x6000000
display_library: term
plugin_ctrl: speaker=0, parallel=0, serial=0, gameport=0, iodebug=0
pci: enabled=0
sound: driver=dummy
boot: floppy
port_e9_hack: enabled=1
panic: action=fatal
log: log
"""
# What system.c says around the program's output, which Bochs mixes with its own.
START = b"\1start"
END = b"\1status "


def emulate(rom: Path, program: Path, given: bytes) -> tuple[int, bytes]:
    """The program's exit status and output."""
    with tempfile.TemporaryDirectory(prefix="lanewise-bochs-") as name:
        folder = Path(name)
        (folder / "settings").write_text(SETTINGS.format(rom=rom))
        code = program.read_bytes()
        (folder / "image").write_bytes(struct.pack("<2Q", len(code), len(given)) + code + given)
        (folder / "blank").write_bytes(bytes(512))
        # Debian's Bochs starts in its debugger.
        (folder / "commands").write_text("continue\nquit\n")
        done = subprocess.run(["bochs", "-q", "-f", "settings", "-rc", "commands"], cwd=folder,
                              env={"TERM": "dumb", "PATH": os.environ["PATH"]},
                              stdin=subprocess.DEVNULL, capture_output=True)
    output, ended, status = done.stdout.partition(START)[2].rpartition(END)
    if not ended:
        raise RuntimeError(f"Bochs has failed:\n{done.stderr.decode(errors='replace')}")
    return status[0], output


if __name__ == "__main__":
    build, program = (Path(word).resolve() for word in sys.argv[1:])
    status, output = emulate(build / "tests/emulator/rom", program, sys.stdin.buffer.read())
    sys.stdout.buffer.write(output)
    sys.exit(status)
