"""Python exits while other threads are inside the package."""

import signal
import subprocess
from pathlib import Path

import pytest
from support import PATIENCE_SECONDS, command, python, python_words

# A large package such as matplotlib makes the exit slow, so that other threads wake during it.
SLOW_EXIT = """
        import itertools, sys, threading, time, types, nqueens

        class SlowToDelete:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        sys.modules["large"] = types.ModuleType("large")
        sys.modules["large"].part = SlowToDelete()
"""


@pytest.mark.parametrize(
    "work",
    [
        "nqueens.count(24)",
        "nqueens.count(24, progress=lambda _: time.sleep(0.1))",
        "nqueens.count(24, progress=lambda _: [time.sleep(0.01) for _ in itertools.count()])",
        "[nqueens.count(8) for _ in itertools.count()]",
        "nqueens.estimate(100, seconds=1000)",
        "all(nqueens.solutions(20))",
        "all(nqueens.find(10_000) for _ in itertools.count())",
        "nqueens.is_solution(time.sleep(0.01) or 0 for _ in itertools.count())",
    ],
)
def test_a_daemon_thread_does_not_spoil_the_exit(work: str) -> None:
    ran = python(f"""{SLOW_EXIT}
        threading.Thread(target=lambda: {work}, daemon=True).start()
        time.sleep(0.3)
        sys.exit(7)
    """)
    assert (ran.returncode, ran.stderr) == (7, "")


def test_the_exit_saves_a_daemon_threads_count_and_a_later_handler_can_count(
    tmp_path: Path,
) -> None:
    program = """
        import atexit, sys, threading
        atexit.register(lambda: print(nqueens.count(8)))
        import nqueens

        begun = threading.Event()
        options = {"checkpoint": sys.argv[1], "progress": lambda done: done and begun.set()}
        threading.Thread(target=nqueens.count, args=[21], kwargs=options, daemon=True).start()
        begun.wait()
    """
    ran = python(program, tmp_path / "f")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "92\n", "")
    assert "\nstop " in (tmp_path / "f").read_text()
    resumed = command(21, "--checkpoint", tmp_path / "f", "--time-limit", "1ns").stderr
    assert "resumed" in resumed and "with 0 of" not in resumed


def test_repeated_ctrl_c_ends_an_executor_that_has_more_to_count() -> None:
    program = f"""{SLOW_EXIT}
        import signal
        from concurrent.futures import ThreadPoolExecutor

        def interrupt(*_):
            raise KeyboardInterrupt

        def say_when_main_waits(_):
            frame = sys._current_frames().get(threading.main_thread().ident)
            while frame and frame.f_code.co_name not in waits:
                frame = frame.f_back
            if frame:
                waits.remove(frame.f_code.co_name)
                print("waiting", flush=True)

        waits = {{"result", "shutdown", "_python_exit"}}
        signal.signal(signal.SIGINT, interrupt)
        with ThreadPoolExecutor(1) as pool:
            counts = [pool.submit(nqueens.count, n, progress=say_when_main_waits) for n in (24, 25)]
            counts[0].result()
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(python_words(program), **pipes) as child:
        try:
            for _ in range(3):
                if child.stdout.readline():
                    child.send_signal(signal.SIGINT)
            errors = child.communicate(timeout=PATIENCE_SECONDS)[1]
        finally:
            child.kill()
    assert child.returncode == -signal.SIGINT and "panic" not in errors, errors


def test_a_forked_child_does_not_wait_for_its_parents_count() -> None:
    ran = python("""
        import os, sys, threading, nqueens

        begun = threading.Event()
        options = {"progress": lambda _: begun.set()}
        threading.Thread(target=nqueens.count, args=[24], kwargs=options, daemon=True).start()
        begun.wait()
        if os.fork() == 0:
            sys.exit(nqueens.count(8))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert (ran.returncode, ran.stdout) == (0, "92\n"), ran.stderr
