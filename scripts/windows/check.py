"""Installs the installer under Wine, uses it as a student would, and runs the engine's tests in its Python.

Screenshots are left in build/windows/screenshots.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.windows import window, wine
from scripts.windows.places import HERE, INSTALLER, ROOT, RUNTIME, SITE, wheels_for_windows
from scripts.windows.window import click, korean, press, seen, until, until_shown
from scripts.windows.wine import DRIVE, USER, wait_for

PROGRAM = USER / "AppData/Local/Programs/Neuronscope"
PYTHON = PROGRAM / RUNTIME / "python.exe"
HOME = USER / "AppData/Local/neuronscope"
SHORTCUT = USER / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Neuronscope.lnk"
DOCUMENTS = USER / "Documents"
TABLE, EXPERIMENT, WEIGHTS = (DOCUMENTS / name for name in ("성적 표.csv", "내 실험.nscope", "가중치.json"))
HOMEWORK = DOCUMENTS / "과제.py"
MARKS = "공부,수면,결과\n1,5,불합격\n2,8,불합격\n3,4,불합격\n6,7,합격\n7,6,합격\n9,7,합격\n"
TESTS = ("tests/engine", "tests/product/test_surroundings.py", "tests/product/test_released_files.py")


def install() -> None:
    assert b'level="asInvoker"' in INSTALLER.read_bytes()[:500_000], "it asks for an administrator"
    installer = wine.start(INSTALLER)
    wait_for("the installer", lambda: "Neuronscope" in wine.active_title())
    wine.photograph("install-welcome")
    wine.xdotool("key", "Return")
    wait_for("the Start menu's entry", SHORTCUT.exists)
    window.add_witness(PROGRAM / SITE)

    def finish() -> bool:
        wine.xdotool("key", "Return")  # the last page opens Neuronscope
        return installer.poll() is not None

    wait_for("the last page", finish)
    assert installer.returncode == 0
    assert wine.run("reg", "query", r"HKLM\Software\Classes\.nscope")[0] != 0
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (PROGRAM / "Licences.txt").read_text("utf-8")


def first_launch() -> None:
    now = until("the compiled loop", lambda now: now["is_compiled"])
    assert (now["language"], now["has_console"]) == ("ko", False)
    assert "NanumBarunGothic" in now["fonts"]


def points_and_steps() -> None:
    before = seen()["points"]
    click("EditablePlane", 120, 130)
    until("a point", lambda now: now["points"] == before + 1)
    click("EditablePlane", 40, -150, button=3)
    until("another point", lambda now: now["points"] == before + 2)
    press("Right", "Right", "Right", "Right", "Left")
    until("step 3", lambda now: now["step"] == 3)


def kill_and_recovery() -> None:
    before = until("the crash copy", lambda now: now["is_kept"])
    window.kill()
    window.open_by_double_click(SHORTCUT)
    assert seen()["points"] != before["points"]
    click(korean("Restore"))
    until("the points", lambda now: now["points"] == before["points"])


def korean_file_names() -> None:
    window.choose_file("ctrl+s", EXPERIMENT)
    wait_for("the saved file", EXPERIMENT.exists)
    TABLE.write_text(MARKS, "cp949", newline="\r\n")  # as Korean Excel saves it
    window.choose_file("ctrl+o", TABLE)
    until("the preview", lambda now: now["has_dialog"] and korean("Open") in now["places"])
    wine.photograph("preview")
    click(korean("Open"))
    until("the table", lambda now: now["points"] == 6 and TABLE.stem in now["title"])


def export() -> None:
    press("End")
    until("the end", lambda now: now["step"] > 0)
    window.choose_file("ctrl+e", WEIGHTS)
    wait_for("the exported file", WEIGHTS.exists)
    content = json.loads(WEIGHTS.read_text("cp949"))
    assert (content["features"], content["steps"]) == (["공부", "수면"], seen()["step"])


def lesson() -> None:
    press("ctrl+l")
    click("직선으로 예측하기")
    click("위로 평행 이동합니다")
    click(korean("Show me"))
    until_shown("모든 예측이 똑같은 만큼 올랐습니다")
    wait_for("the lesson's progress", lambda: list(HOME.glob("lesson*.json")))


def double_click() -> None:
    # Windows merges the user's file types with the computer's, where Wine 8 reads only the latter.
    wine.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
    window.kill()
    window.open_by_double_click(EXPERIMENT)
    until("the experiment", lambda now: EXPERIMENT.stem in now["title"] and now["points"] == 22)


def debugged_program() -> None:
    right = (HERE / "homework.py").read_text("utf-8")
    HOMEWORK.write_text(right, "utf-8")
    window.choose_file("ctrl+o", HOMEWORK)
    click(korean("Run it"))
    assert until("the verdict", lambda now: now["verdict"])["verdict"] == "right"
    wine.photograph("program-right")
    HOMEWORK.write_text(right.replace("b += rate", "b -= rate"), "utf-8")
    assert until("another verdict", lambda now: now["verdict"] not in ("right", None))["verdict"] == "wrong"


def command_line() -> None:
    def neuronscope(*arguments: str) -> tuple[int, str]:
        another_python = {"PYTHONHOME": r"C:\Anaconda"}
        command = wine.inside(PYTHON.with_name("neuronscope.cmd"))
        return wine.run("cmd", "/c", "call", command, *arguments, cwd=DOCUMENTS, variables=another_python)

    status, printed = neuronscope("debug", HOMEWORK.name, "--json")
    assert (status, json.loads(printed)["verdict"]) == (1, "wrong")
    assert neuronscope("train", TABLE.name, "--page", "쪽.html")[0] == 0
    assert neuronscope("worksheet", "--output", "학습지.pdf")[0] == 0


def students_libraries() -> None:
    program = f"""
import matplotlib.pyplot as plt, pandas as pd, seaborn as sns
from sklearn.svm import SVC
table = pd.read_csv({TABLE.name!r}, encoding="cp949")
table.to_excel("표.xlsx")
sns.scatterplot(table, x="공부", y="수면")
plt.savefig("그림.png")
X, y = table[["공부", "수면"]], table["결과"]
print(SVC(kernel="linear").fit(X, y).score(X, y))
"""
    (DOCUMENTS / "그림.py").write_text(program, "utf-8")
    assert wine.run(PYTHON, "그림.py", cwd=DOCUMENTS, variables={"MPLBACKEND": "agg"}) == (0, "1.0\n")
    assert (DOCUMENTS / "그림.png").read_bytes().startswith(b"\x89PNG")


def users_work() -> dict[Path, bytes]:
    paths = [*HOME.rglob("*"), *DOCUMENTS.glob("*.*"), PROGRAM / "메모.txt"]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def upgrade() -> None:
    outdated = PROGRAM / SITE / "outdated.py"
    outdated.touch()
    (PROGRAM / "메모.txt").write_text("saved in the wrong place")
    assert wine.start(INSTALLER, "/S").wait() == 2, "it went on under an open window"
    assert outdated.exists()
    window.kill()
    window.open_by_double_click(SHORTCUT)
    click("EditablePlane", 120, 130)
    until("the crash copy", lambda now: now["points"] == 21 and now["is_kept"])
    window.kill()
    before = users_work()
    assert wine.start(INSTALLER, "/S").wait() == 0
    assert users_work() == before
    assert not outdated.exists()
    window.add_witness(PROGRAM / SITE)
    window.open_by_double_click(SHORTCUT)
    click(korean("Restore"))
    until("the points", lambda now: now["points"] == 21)


def engine_tests(arguments: list[str]) -> int:
    tools, checkout = DRIVE / "tools", DRIVE / "checkout"
    wheels_for_windows("install", "--quiet", "--target", tools, "pytest-qt", "hypothesis", "xlwt")
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist"))
    (tools / "sitecustomize.py").write_text("import _winapi; del _winapi.CopyFile2")  # which Wine 8 lacks
    variables = {"PYTHONPATH": wine.inside(tools), "PYTHONIOENCODING": "utf-8"}
    command = PYTHON, "-m", "pytest", "-q", "--tb=short", *arguments
    tests = wine.start(*command, cwd=checkout, variables=variables, stdout=subprocess.PIPE)
    for line in tests.stdout:  # Python under Wine takes no file or terminal of Linux for its output
        print(line.decode(errors="replace").rstrip(), flush=True)
    return tests.wait()


def uninstall() -> None:
    before = users_work()
    wine.start(PROGRAM / "Uninstall.exe", "/S").wait()
    listing = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Neuronscope"
    wait_for("the uninstaller", lambda: wine.run("reg", "query", listing)[0] != 0)
    assert [path.name for path in PROGRAM.iterdir()] == ["메모.txt"]
    assert not list(SHORTCUT.parent.glob("Neuronscope*"))
    assert wine.run("reg", "query", r"HKCU\Software\Classes\.nscope")[0] != 0
    assert users_work() == before


STAGES = (
    *(install, first_launch, points_and_steps, kill_and_recovery, korean_file_names, export, lesson),
    *(double_click, debugged_program, command_line, students_libraries, upgrade),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="check.sh", description=__doc__)
    parser.add_argument("--tests", nargs="*", default=TESTS, help="other tests to run, or none")
    tests = parser.parse_args().tests
    if not INSTALLER.exists():
        parser.error(f"{INSTALLER} is missing: run build.sh first")
    with wine.new_computer():
        for number, stage in enumerate(STAGES, 1):
            print(stage.__name__.replace("_", " "), flush=True)
            try:
                stage()
            finally:
                wine.photograph(f"{number:02}-{stage.__name__}")
        window.kill()
        log = HOME / "neuronscope.log"
        assert not log.exists(), log.read_text("utf-8")
        status = engine_tests(list(tests)) if tests else 0
        print("uninstall", flush=True)
        uninstall()
    print("Tests failed." if status else "All passed.")
    return status


if __name__ == "__main__":
    sys.exit(main())
