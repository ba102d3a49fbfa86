import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from neuronscope.engine import progress
from neuronscope.engine.errors import InputError
from neuronscope.engine.launching.launcher import Limits, find_python, launch
from neuronscope.engine.launching.source import read_source
from tests.engine.launching.test_source import notebook

RECORDER = Path(__file__).with_name("plain_recorder")
STEPS = "steps = [1, 2]\n"
# It starts a process that leaves the group and loses its parent, and then never lets another thread run.
STUBBORN = """\
import itertools, os, subprocess, sys
start = "import subprocess, sys; print(subprocess.Popen(sys.argv[1:], stdout=-3, start_new_session=True).pid)"
sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
orphan = int(subprocess.check_output([sys.executable, "-c", start, *sleeper]))
with open("draft", "w") as file:
    print(os.getpid(), *[orphan] * (sys.platform != "darwin"), file=file)
os.rename("draft", "pids")
"""
HANGS = "sum(itertools.count())"


@pytest.fixture
def run(tmp_path):
    def run(text, name="숙제 1.py", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return launch(read_source(tmp_path / name), RECORDER, **options)

    return run


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def are_gone(folder):
    pids = set(map(int, (folder / "pids").read_text().split()))
    living = psutil.process_iter(["status"])
    return not any(each.pid in pids and each.info["status"] != psutil.STATUS_ZOMBIE for each in living)


def test_a_program_sees_what_it_would_under_python(run, tmp_path):
    (tmp_path / "source.py").write_text("value = 7")
    ran = run(
        "import atexit, os, pickle, sys, threading, source\n"
        "class Own: pass\n"
        "print(__name__, __file__, sys.argv, sys.path, os.getcwd(), source.value)\n"
        "print(type(pickle.loads(pickle.dumps(Own()))))\n"
        "threading.Timer(0.05, print, ['late']).start()\n"
        "atexit.register(print, 'last')\n"
    )
    plain = subprocess.check_output([sys.executable, "-Xutf8", tmp_path / "숙제 1.py"], cwd=tmp_path)
    assert (ran.ending.kind, ran.output.splitlines()) == ("finished", plain.decode().splitlines())


@pytest.mark.parametrize(
    ("code", "limits", "kind", "line"),
    [
        ("import sys; sys.exit()", {}, "finished", None),
        ("exit('no data')", {}, "exited", None),
        ("1 / 0", {}, "crashed", 2),
        ("raise type('Mute', (Exception,), {'__str__': None})", {}, "crashed", 2),
        ("import torchh", {}, "missing", 2),
        ("from google.colab import drive", {}, "colab", 2),
        ("while True:\n try: rate = input('rate? ')\n except BaseException: pass", {}, "input", 3),
        ("import sys; sys.stdin.buffer.read()", {}, "input", 2),
        ("while True: pass", {"seconds": 1}, "time", 2),
        ("import time; time.sleep(999)", {"seconds": 1}, "time", 2),
        ("while True: print()", {"printed_lines": 1000}, "output", 2),
        ("while True: print(end='가' * 9999)", {"printed_bytes": 10**6}, "output", 2),
        (
            "import time; kept = [b'x' * 2**20 for _ in range(200) if not time.sleep(0.005)]",
            {"megabytes": 100},
            "memory",
            2,
        ),
        (
            "import subprocess as s, sys; "
            "[p.wait() for p in [s.Popen([sys.executable, '-c', 'input()'], stdin=s.PIPE) for _ in 'abc']]",
            {"processes": 2},
            "processes",
            2,
        ),
    ],
)
def test_however_it_ends_the_steps_are_kept(run, code, limits, kind, line):
    ran = run(STEPS + code, limits=Limits(**limits))
    assert (ran.ending.kind, ran.ending.line, json.loads(ran.record)) == (kind, line, [1, 2])
    assert ran.ending.detail in ran.ending.sentence
    assert len(ran.output) < 101_000


def test_stop_keeps_the_steps_of_a_program_that_catches_everything(run, tmp_path):
    stop = threading.Event()
    token = progress.listener.set(lambda share: (tmp_path / "begun").exists() and stop.set())
    ran = run(STEPS + "while True:\n try: open('begun', 'w').close()\n except BaseException: pass", stop=stop)
    progress.listener.reset(token)
    assert (ran.ending.sentence, json.loads(ran.record)) == ("You stopped the program.", [1, 2])


def test_an_abrupt_death_is_told_with_the_output(run):
    ran = run("import os\nprint('한글')\nos._exit(9)")
    assert (ran.ending.sentence, ran.output) == ("Python itself ended abruptly (code 9).", "한글\n")


def test_a_traceback_shows_only_the_program(run, tmp_path):
    ran = run("def f():\n    return [][1]\nf()")
    plain = subprocess.run([sys.executable, "-Xutf8", tmp_path / "숙제 1.py"], capture_output=True)
    assert ran.ending.traceback.splitlines() == plain.stderr.decode().splitlines()
    assert ran.ending.sentence == "The program crashed: IndexError: list index out of range"


@pytest.mark.parametrize("fault", ["y = 1 / 0", "y = = 1"])
def test_a_notebook_runs_up_to_its_fault_which_is_placed_by_cell(run, fault):
    ran = run(notebook("%matplotlib inline\n" + STEPS + "display(5)", None, "x = 1\n" + fault), "a.ipynb")
    assert (json.loads(ran.record), ran.output) == ([1, 2], "5\n")
    assert 'a.ipynb", cell 3, line 2' in ran.ending.traceback
    assert fault in ran.ending.traceback


def test_plots_never_wait(run):
    ran = run(
        "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\n"
        "plt.plot([1]); plt.pause(999); plt.waitforbuttonpress(); plt.ginput(); plt.show()\n"
        "print(plt.get_backend().lower(), plt.get_fignums())"
    )
    assert (ran.ending.kind, ran.output.splitlines()[-1]) == ("finished", "agg []")


def test_nothing_outlives_the_program(run, tmp_path):
    assert run(STUBBORN).ending.kind == "finished"
    assert are_gone(tmp_path)


def test_nothing_outlives_a_cancelled_job(run, tmp_path):
    def cancel(share):
        if (tmp_path / "pids").exists():
            raise InterruptedError

    token = progress.listener.set(cancel)
    with pytest.raises(InterruptedError):
        run(STUBBORN + HANGS)
    progress.listener.reset(token)
    assert are_gone(tmp_path)


def test_nothing_outlives_neuronscope_when_it_is_killed(tmp_path):
    (tmp_path / "a.py").write_text(STUBBORN + HANGS)
    (scratch := tmp_path / "scratch").mkdir()
    code = (
        "import sys, pathlib; from neuronscope.engine.launching import launcher, source\n"
        "launcher.launch(source.read_source(pathlib.Path(sys.argv[1])), pathlib.Path(sys.argv[2]))"
    )
    command = [sys.executable, "-c", code, tmp_path / "a.py", RECORDER]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as neuronscope:
        eventually((tmp_path / "pids").exists)
        neuronscope.kill()
    eventually(lambda: are_gone(tmp_path) and not any(scratch.iterdir()))


@pytest.mark.parametrize("content", [None, "#!/bin/sh\nexit 1", "no program at all"])
def test_what_is_no_python_is_refused_with_a_way_to_find_one(run, tmp_path, content):
    if content:
        (tmp_path / "snake").write_text(content)
        (tmp_path / "snake").chmod(0o755)
    with pytest.raises(InputError, match=r"snake.*print\(sys.executable\)"):
        run(STEPS, interpreter=tmp_path / "snake")


def test_an_environment_is_found_by_its_folder_and_pythonw_gives_way(tmp_path):
    python = tmp_path / ("python.exe" if sys.platform == "win32" else "bin/python")
    python.parent.mkdir(exist_ok=True)
    python.touch(0o755)
    assert find_python(tmp_path) == find_python(python.with_stem("pythonw")) == str(python)


@pytest.mark.skipif(sys.platform == "win32", reason="no signal can be sent to one process")
def test_ctrl_c_stops_the_program_and_the_command_still_answers(tmp_path):
    (tmp_path / "a.py").write_text("open('begun', 'w').close()\nimport time\ntime.sleep(999)")
    command = [sys.executable, "-m", "neuronscope", "debug", tmp_path / "a.py", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as neuronscope:
        eventually((tmp_path / "begun").exists)
        neuronscope.send_signal(signal.SIGINT)
        assert "You stopped the program." in json.load(neuronscope.stdout)["explanation"]
