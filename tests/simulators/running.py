import contextlib
import os
import subprocess
import sys


@contextlib.contextmanager
def running(*arguments, stdout=subprocess.PIPE, **environment):
    """`python -m …`, with pipes, and ended with the block."""
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **environment},
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def run(*arguments, **environment):
    """Returns the exit status, the output and the errors."""
    with running(*arguments, **environment) as process:
        output, errors = process.communicate()
    return process.returncode, output, errors
