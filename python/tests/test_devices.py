"""Counts on OpenCL's first device. Each is in a process of its own, which may load OpenCL."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import command, python

import nqueens

COUNT = """
    import sys, nqueens
    print(nqueens.count({}))
"""
# More launches than the self-test makes, and far fewer than a count of n = 16 does.
SOON = 1000


@pytest.fixture(scope="module")
def device() -> None:
    if not command("--list-devices").stdout:
        assert "NQUEENS_REQUIRE_DEVICE" not in os.environ, "OpenCL has no device"
        pytest.skip("OpenCL has no device")


@pytest.fixture(scope="module")
def faulty_opencl(device: None, tmp_path_factory: pytest.TempPathFactory) -> str:
    """A loader whose devices have the fault that the variable FAULT names."""
    if sys.platform != "linux":
        pytest.skip("the faulty loader is for Linux")
    source = Path(__file__).parents[2] / "tests/fixtures/faulty_opencl.rs"
    library = tmp_path_factory.mktemp("opencl") / "faulty.so"
    words = ["rustc", "--edition=2024", "--crate-type=cdylib", source, "-o", library]
    subprocess.run(words, check=True)
    return str(library)


def last_error(ran: subprocess.CompletedProcess[str]) -> str:
    assert (ran.returncode, ran.stdout) == (1, ""), ran
    return ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("gpu", [0, 1, None, "0", [0.5]])
def test_gpu_is_a_flag_or_a_list(gpu: object) -> None:
    with pytest.raises(TypeError, match="list of device numbers"):
        nqueens.count(8, gpu=gpu)


def test_with_no_device_it_says_what_to_install(tmp_path: Path) -> None:
    ran = python(COUNT.format("8, gpu=True"), OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert last_error(ran).startswith("OSError") and "install" in last_error(ran)


@pytest.mark.usefixtures("device")
def test_a_device_counts_and_a_forked_child_is_refused(tmp_path: Path) -> None:
    program = """
        import multiprocessing, sys, nqueens

        print(nqueens.count(13, gpu=[0], unique=True, checkpoint=sys.argv[1]))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(nqueens.count, [8]))
            try:
                pool.apply(nqueens.count, [13], {"gpu": [0]})
            except OSError as error:
                print(error)
    """
    ran = python(program, tmp_path / "f")
    assert ran.stdout.startswith("9233\n92\nthis process was forked") and "'spawn'" in ran.stdout
    assert " device=" in (tmp_path / "f").read_text()


@pytest.mark.usefixtures("device")
@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("gpu=[999]", "OSError: there is no device 999"),
        ("gpu=[]", "OSError: name from 1 to"),
        ("gpu=[-1]", "ValueError: -1 is negative"),
        ("gpu=[0], method='rows'", "ValueError: a device counts only by the method checkerboard"),
    ],
)
def test_refusals(arguments: str, error: str) -> None:
    ran = python(COUNT.format(f"13, {arguments}"))
    assert ran.returncode == 1 and error in ran.stderr, ran


@pytest.mark.usefixtures("device")
def test_true_takes_a_gpu_or_nothing() -> None:
    ran = python(COUNT.format("13, gpu=True"))
    if '"gpu"' in command("--list-devices", "--format", "json").stdout:
        assert ran.stdout == "73712\n"
    else:
        assert last_error(ran).startswith("OSError: OpenCL has no GPU")


@pytest.mark.usefixtures("device")
def test_python_exits_while_a_daemon_thread_uses_a_device() -> None:
    ran = python("""
        import threading, nqueens

        begun = threading.Event()
        options = {"gpu": [0], "progress": lambda done: done and begun.set()}
        threading.Thread(target=nqueens.count, args=[18], kwargs=options, daemon=True).start()
        begun.wait()
    """)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_failed_self_test_raises(faulty_opencl: str) -> None:
    ran = python(COUNT.format("13, gpu=[0]"), OPENCL_DYLIB_PATH=faulty_opencl, FAULT="wrong 0")
    assert last_error(ran).startswith("RuntimeError") and "self-test" in last_error(ran)


@pytest.mark.parametrize(
    ("gpu", "output", "words"),
    [([0, 0], "14772512\n", "RuntimeWarning: device 0"), ([0], "", "OSError: device 0")],
)
def test_a_lost_device_is_a_warning_unless_it_is_the_last(
    gpu: list[int], output: str, words: str, faulty_opencl: str
) -> None:
    program = COUNT.format(f"16, gpu={gpu}")
    ran = python(program, OPENCL_DYLIB_PATH=faulty_opencl, FAULT=f"lost {SOON}")
    assert ran.stdout == output and words in ran.stderr, ran


def test_a_wrong_device_names_the_audit_that_settles_it(faulty_opencl: str, tmp_path: Path) -> None:
    file, program = tmp_path / "a count", COUNT.format("16, gpu=[0], checkpoint=sys.argv[1]")
    ran = python(program, file, OPENCL_DYLIB_PATH=faulty_opencl, FAULT="slips 10")
    assert "RuntimeError: device 0" in ran.stderr, ran
    audit = ran.stderr.split("run: nqueens ")[1].splitlines()[0]
    # Other checks may have differed at the same moment, and the audit settles those too.
    unit = audit.split("--unit ")[1].split()[0]
    assert f"unit {unit} differs" in command(*shlex.split(audit)).stdout
    assert nqueens.count(16, checkpoint=file) == 14772512
