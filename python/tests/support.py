"""Running the command, and programs in a Python of their own."""

import os
import subprocess
import sys
import textwrap

COMMAND = os.environ.get("NQUEENS", "nqueens")

# Only a hang takes this long.
PATIENCE_SECONDS = 180


def command(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, check=False)


def python_words(program: str, *arguments: object) -> list[str]:
    return [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]


def python(program: str, *arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        python_words(program, *arguments),
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
