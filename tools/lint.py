"""Checks the format and lint of C++, Python and shell files. Run it as `./dev lint [FILES]`."""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-lint"
PASSED = BUILD / "passed"
# Kernels are .c and .cc. They are formatted, and are no part of the program.
C_FAMILY = ".cpp", ".hpp", ".h", ".c", ".cc"
TIDY = ["clang-tidy-22", "--quiet", "-p", str(BUILD)]


def project_files(paths: list[Path]) -> list[Path]:
    """The files under `paths` that Git tracks or would track."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output([*command, *map(str, paths)], cwd=ROOT, text=True)
    files = ((ROOT / name).resolve() for name in names.split("\0"))
    return sorted({file for file in files if file.is_file()})


def is_shell(file: Path) -> bool:
    return file.suffix == ".sh" or file.read_bytes().startswith(b"#!/usr/bin/env bash")


def passes(command: list[str], files: list[Path]) -> bool:
    """Runs a checker, and shows its output if it fails."""
    if not files:
        return True
    result = subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def fingerprint(file: Path, entry: dict[str, str]) -> str:
    """A hash of all that clang-tidy's verdict depends on: flags, sources, headers and checks."""
    command = shlex.split(entry["command"])
    command[command.index("-o") + 1] = "-"
    command += ["-E", "-frewrite-includes"]
    text = subprocess.run(command, cwd=entry["directory"], capture_output=True).stdout
    checks = subprocess.check_output([*TIDY, "--dump-config", file])
    return hashlib.sha256(entry["command"].encode() + checks + text).hexdigest()


def passes_tidy(file: Path, entry: dict[str, str] | None) -> bool:
    if entry is None:
        # No target of ours compiles it, so clang-tidy borrows the flags of a neighbour.
        return passes(TIDY, [file])
    stamp = PASSED / fingerprint(file, entry)
    if not stamp.exists() and passes(TIDY, [file]):
        stamp.touch()
    return stamp.exists()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="clang-tidy runs at a time")
    parser.add_argument("files", nargs="*", type=Path, help="files or folders; by default, all")
    options = parser.parse_args()
    for path in options.files:
        if not path.exists():
            parser.error(f"there is no file {path}")
    files = project_files([path.resolve() for path in options.files])

    def ending(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix in suffixes]

    verdicts = [
        passes(["clang-format-22", "--dry-run", "--Werror"], ending(*C_FAMILY)),
        passes(["flake8"], ending(".py")),
        passes(["mypy", "--strict"], ending(".py")),
        passes(["shellcheck"], [file for file in files if is_shell(file)]),
    ]
    database = json.loads((BUILD / "compile_commands.json").read_text())
    entries = {Path(entry["file"]).resolve(): entry for entry in database}
    PASSED.mkdir(exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts += pool.map(lambda file: passes_tidy(file, entries.get(file)), ending(".cpp"))
    print("Lint passed." if all(verdicts) else "Lint failed.")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
