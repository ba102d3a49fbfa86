"""Builds the installer: a real CPython for Windows, the pinned wheels, fonts and licences, packed by NSIS."""

import argparse
import asyncio
import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

import rattler
from PIL import Image

from engine import VERSION
from scripts.windows.licences import write_licences
from scripts.windows.places import HERE, INSTALLER, ROOT, RUNTIME, SITE, TREE, WORK, pins, wheels_for_windows

MOST_BYTES = 130_000_000
FONTS = {  # by Debian's package: the window's text was laid out in these
    "fonts-inter": [
        f"opentype/inter/Inter-{s}.otf" for s in ("Regular", "Italic", "SemiBold", "SemiBoldItalic")
    ],
    "fonts-nanum": [f"truetype/nanum/NanumBarunGothic{style}.ttf" for style in ("", "Bold")],
    "fonts-dejavu-core": [f"truetype/dejavu/DejaVu{s}.ttf" for s in ("Sans", "Sans-Bold", "SansMono")],
}
QT_MODULES = (
    "Core",
    "Gui",
    "OpenGL",
    "OpenGLWidgets",
    "Svg",
    "Test",
    "Widgets",
)  # pyqtgraph imports them all
QT_KEPT = (
    "*.py",
    "support/*.py",
    "pyside6.abi3.dll",
    "msvcp*.dll",
    "vcruntime*.dll",
    *(f"Qt{name}.pyd" for name in QT_MODULES),
    *(f"Qt6{name}.dll" for name in QT_MODULES),
    "plugins/iconengines/qsvgicon.dll",
    *(f"plugins/imageformats/q{name}.dll" for name in ("ico", "jpeg", "svg")),
    *(f"plugins/platforms/q{name}.dll" for name in ("windows", "offscreen")),
    "translations/qtbase_*.qm",
)
UNUSED_OF_PYTHON = (
    *("include", "libs", "Scripts", "Tools", "etc", "share", "Library/bin", "Library/include"),
    *("Lib/test", "Lib/idlelib", "Lib/ensurepip", "DLLs/_test*", "**/*.pdb", "**/*.lib", "**/__pycache__"),
    *("Library/lib/cmake", "Library/lib/pkgconfig", "Library/share", "Library/ssl", "Library/lib/tk*/demos"),
)
UNUSED_OF_WHEELS = (
    "bin",
    "share",
    "**/tests",
    "pyqtgraph/examples",
    "**/*.lib",
    "**/*.dll.a",
    "*/direct_url.json",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="build.sh", description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="pack lightly: far sooner, but too large to ship"
    )
    parser.add_argument("--repin", action="store_true", help="first move wheels.txt to the newest versions")
    options = parser.parse_args()
    if options.repin:
        repin()
    shutil.rmtree(TREE, ignore_errors=True)
    packages = asyncio.run(add_python())
    add_wheels()
    add_fonts()
    add_launchers()
    add_pictures()
    write_licences(packages, FONTS)
    pack(quickly=options.quick)
    size = INSTALLER.stat().st_size
    print(f"{INSTALLER}: {size / 1e6:.1f} MB")
    if size > MOST_BYTES and not options.quick:
        sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB.")


def repin() -> None:
    plain = ("--quiet", "--upgrade", "--no-header", "--no-annotate", "--output-file", HERE / "wheels.txt")
    wheels_for_windows("compile", ROOT / "pyproject.toml", HERE / "wheels.in", *plain)


async def add_python() -> list[Path]:
    """Returns the folder of each package, in which its licence is."""
    wanted, cache = pins("python.txt"), WORK / "conda"
    specs = [f"{name} =={version}" for name, version in wanted.items()]
    # Of one version there is also a build without the GIL, which has other wheels.
    specs.append("python * *_cp" + "".join(wanted["python"].split(".")[:2]))
    solved = await rattler.solve(["conda-forge"], specs, platforms=["win-64", "noarch"])
    records = [record for record in solved if record.name.normalized in wanted]
    runtime = TREE / RUNTIME
    await rattler.install(records, runtime, cache, platform=rattler.Subdir("win-64"), show_progress=False)
    for library in (runtime / "Library/bin").glob("*.dll"):  # beside python.exe, they need no PATH
        library.replace(runtime / library.name)
    remove(runtime, (*UNUSED_OF_PYTHON, "conda-meta", "CACHEDIR.TAG"))
    # What the user has installed for another Python of this version must not take the place of ours.
    site = runtime / "Lib/site.py"
    before, after = site.read_bytes().split(b"ENABLE_USER_SITE = None")
    site.unlink()  # it is linked to the copy in the cache
    site.write_bytes(before + b"ENABLE_USER_SITE = False" + after)
    return [cache / f"{record.name.normalized}-{record.version}-{record.build}" for record in records]


def add_wheels() -> None:
    site = TREE / SITE
    with tempfile.TemporaryDirectory() as folder:
        # By way of the source archive, so that nothing comes from an older build of the checkout.
        subprocess.run(["uv", "build", "--quiet", "--out-dir", folder, ROOT], check=True)
        ours = next(Path(folder).glob("*.whl"))
        wheels_for_windows("install", "--quiet", "--target", site, "--requirement", HERE / "wheels.txt", ours)
    if len(list(distributions(path=[str(site)]))) != len(pins("wheels.txt")) + 1:
        sys.exit("pyproject.toml needs a package that wheels.txt lacks. Run this with --repin.")
    remove(site, UNUSED_OF_WHEELS)
    kept = {path for pattern in QT_KEPT for path in (site / "PySide6").glob(pattern)}
    for path in sorted((site / "PySide6").rglob("*"), reverse=True):
        if path.is_file() and path not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def add_fonts() -> None:
    folder = TREE / SITE / "neuronscope/resources/fonts"
    folder.mkdir()
    for names in FONTS.values():
        for name in names:
            shutil.copy(Path("/usr/share/fonts", name), folder)


def add_launchers() -> None:
    runtime = TREE / RUNTIME
    shutil.copy(HERE / "launch.py", runtime)
    (runtime / "neuronscope.cmd").write_text('@"%~dp0python.exe" -I "%~dp0launch.py" %*\n', newline="\r\n")


def add_pictures() -> None:
    png = subprocess.check_output(["rsvg-convert", "--width=256", ROOT / "resources/icons/neuronscope.svg"])
    icon, welcome = Image.open(io.BytesIO(png)), Image.new("RGB", (328, 628), "#1d2430")
    icon.save(TREE / RUNTIME / "neuronscope.ico")
    welcome.paste(icon, (36, 60), icon)
    welcome.resize((164, 314)).save(WORK / "welcome.bmp")


def pack(*, quickly: bool) -> None:
    INSTALLER.parent.mkdir(exist_ok=True)
    names = {"VERSION": VERSION, "TREE": TREE, "RUNTIME": RUNTIME, "INSTALLER": INSTALLER}
    defines = [f"-D{name}={value}" for name, value in names.items()] + ["-DQUICK"] * quickly
    subprocess.run(
        ["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi"], check=True
    )


def remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


if __name__ == "__main__":
    main()
