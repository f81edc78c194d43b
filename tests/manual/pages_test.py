"""Runs the commands in the `console` blocks of the README and the tutorial."""

import re
import subprocess
import unittest
from pathlib import Path

from replica import BUILD, ENVIRONMENT, ROOT, ServerTest


def portable(output: str) -> list[str]:
    """The lines, without what depends on the CPU or the clock."""
    output = re.sub(r".* quiet: \d+ rewrites?, padded lanes\n", "", output)
    output = re.sub(r"(vectorized:|relative error|\"timings\").*", r"\1", output)
    output = re.sub(r"(vectorized for| on) [\w-]+([.:])", r"\1 CPU\2", output)
    output = re.sub(r"[\d.]+( [nuµm]?s\b|x| times)|█", "", output)
    return [" ".join(line.split()) for line in output.strip().splitlines()]


def blocks_of(page: Path) -> list[str]:
    return re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)


class Manual(ServerTest):
    def setUp(self) -> None:
        self.folder = self.scratch()
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "examples").symlink_to(ROOT / "examples")

    def shell(self, command: str, stdin: str = "") -> list[str]:
        return portable(
            subprocess.run(
                command,
                shell=True,
                cwd=self.folder,
                env=ENVIRONMENT,
                input=stdin,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=True,
            ).stdout
        )

    def follow(self, page: Path) -> int:
        """Returns the number of commands. All the REPL's lines make one session."""
        count = 0
        typed, shown = "", ""
        for block in blocks_of(page):
            if block.startswith("lw> "):
                for line in block.splitlines(keepends=True):
                    is_typed = line.startswith(("lw> ", "... "))
                    typed += line[4:] * is_typed
                    shown += line * (not is_typed)
                    count += line.startswith("lw> ")
                continue
            for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
                count += 1
                if command.startswith("build/lanewise serve"):
                    url = self.start().url
                elif command.startswith("curl"):
                    command = command.replace("localhost:8750", url).replace("curl", "curl -q", 1)
                    self.assertIn(url, command)
                    self.assertEqual(self.shell(command), portable(output))
                else:
                    self.assertEqual(self.shell(command), portable(output), command)
        self.assertEqual(self.shell("build/lanewise repl", typed), portable(shown))
        return count

    def test_the_readme(self) -> None:
        self.assertGreaterEqual(self.follow(ROOT / "README.md"), 4)

    def test_the_tutorial(self) -> None:
        self.assertGreaterEqual(self.follow(ROOT / "docs/tutorial.md"), 10)

    def test_links_lead_somewhere(self) -> None:
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            for target in re.findall(r"\]\(([^)#:]+)(?:#[\w-]+)?\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")


if __name__ == "__main__":
    unittest.main()
