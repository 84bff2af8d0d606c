"""Set the course up if need be, then open it: python run.py [test | COMMAND ...]"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
STAMP = VENV / "bayes-course-installed"
FOLDERS = [VENV, VENV / "Scripts", VENV / "Library" / "bin"] if os.name == "nt" else [VENV / "bin"]
PATH = os.pathsep.join(map(str, FOLDERS))

FAILED = "That step failed. Mend what it reports above, and run this again."
OLDEST_FOR_PIP = (3, 11)
NO_PYTORCH = "without-pytorch"
RATTLER = "py-rattler>=0.30,<0.31"  # conda's installer, as a library that pip can fetch
WITH_RATTLER = """
import asyncio, sys
from rattler import VirtualPackage, install, solve
prefix, cache, *specs = sys.argv[1:]
records = asyncio.run(solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect()))
asyncio.run(install(records, prefix, cache_dir=cache))
"""
# An eighth of the install is the libraries' own tests, and headers for compiling against them.
WITH_TESTS = ["matplotlib", "networkx", "numba", "pandas", "sklearn", "statsmodels", "sympy"]
HEADERS = ["ATen", "c10", "torch", "unicode", "google", "absl"]


def python() -> str:
    return shutil.which("python", path=PATH) or ""


def succeeds(message: str, *command: object) -> bool:
    print(f"\n==> {message}", flush=True)
    return subprocess.call([str(part) for part in command], cwd=ROOT) == 0


def step(message: str, *command: object) -> None:
    if not succeeds(message, *command):
        sys.exit(FAILED)


def conda_packages() -> list:
    """Those of environment.yml. On Windows, the only CPU build of PyTorch is the one with MKL."""
    lines = re.findall(r"^  - ([^#\n]+)", (ROOT / "environment.yml").read_text(), re.M)
    specs = [line.strip() for line in lines[lines.index("nodefaults") + 1 :] if ":" not in line]
    return [spec.replace("cpu_generic", "cpu") if os.name == "nt" else spec for spec in specs]


def create_from_conda_forge() -> bool:
    message = "Installing the libraries into .venv (once; about 2 GB)"
    tools = [shutil.which("micromamba"), shutil.which("mamba"), shutil.which("conda")]
    if conda := next(filter(None, tools), None):
        options = ["--yes", "--prefix", VENV, "--override-channels", "--channel", "conda-forge"]
        # In a file, since Windows would take the < and > of a command line for redirections.
        with tempfile.TemporaryDirectory() as folder:
            (specs := Path(folder, "specs.txt")).write_text("\n".join(conda_packages()))
            return succeeds(message, conda, "create", *options, "--file", specs)
    if sys.platform != "linux":  # only there does pip's PyTorch bring GPU libraries
        return False
    with tempfile.TemporaryDirectory(prefix=".venv-", dir=ROOT) as folder:
        helper, cache = Path(folder, "bin", "python"), Path(folder, "cache")
        return (
            succeeds("Fetching an installer", sys.executable, "-m", "venv", folder)
            and succeeds(RATTLER, helper, "-m", "pip", "install", "--quiet", RATTLER)
            and succeeds(message, helper, "-c", WITH_RATTLER, VENV, cache, *conda_packages())
        )


def create() -> bool:
    """Make an empty .venv, or a conda one. Returns whether pip may add PyTorch to it."""
    shutil.rmtree(VENV, ignore_errors=True)
    if create_from_conda_forge():
        return True
    if sys.version_info < OLDEST_FOR_PIP:
        sys.exit("The course needs Python 3.11 or later, or else micromamba, mamba or conda.")
    shutil.rmtree(VENV, ignore_errors=True)
    step("Making .venv with pip", sys.executable, "-m", "venv", VENV)
    return sys.platform != "linux"


def install_with_pytorch(target: str) -> bool:
    return succeeds("Installing the course", python(), "-m", "pip", "install", "--editable", target)


def install_without_pytorch(extra: str) -> None:
    import tomllib  # which an older Python, with conda, never gets as far as needing

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    chosen = list(extras) if extra == "test" else [extra] if extra else []
    wanted = project["dependencies"] + [line for name in chosen for line in extras[name]]
    wanted = [line for line in wanted if not line.startswith(("torch", "pomegranate", "bayes-"))]
    pip = [python(), "-m", "pip", "install"]
    step("Installing all but PyTorch", *pip, *wanted)
    step("Installing the course", *pip, "--no-deps", "--editable", ".")
    print("\nPyTorch could not be installed. Only units 09 and 13 need it: see docs/studying.md.")


def trim() -> None:
    for packages in VENV.glob("[Ll]ib/**/site-packages"):
        for tests in [path for name in WITH_TESTS for path in (packages / name).rglob("tests")]:
            shutil.rmtree(tests, ignore_errors=True)
    for name in HEADERS:
        shutil.rmtree(VENV / "include" / name, ignore_errors=True)


def install(extra: str) -> None:
    """The stamp is written last, so an install that was interrupted is done again."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "environment.yml"))
    version = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    done = STAMP.read_text().split() if STAMP.exists() and python() else []
    if version not in done:
        done = [version] if create() else [version, NO_PYTORCH]
    if (target := f".[{extra}]" if extra else ".") in done:
        return
    if NO_PYTORCH in done or not install_with_pytorch(target):
        if (VENV / "conda-meta").exists():  # which has PyTorch, so the trouble is something else
            sys.exit(FAILED)
        install_without_pytorch(extra)
    trim()
    # Python reads this link in the locale's encoding, which may lack a letter of ROOT.
    for link in VENV.glob("[Ll]ib/**/site-packages/*bayes_course*.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.resolve().parent))
    STAMP.write_text(" ".join([*done, ".", target]))


def main(arguments: list) -> int:
    command = arguments[0] if arguments else "lab"
    dask = any(argument.startswith("--scheduler") for argument in arguments)
    install(command if command in ("test", "site") else "dask" if dask else "")
    os.environ["PATH"] = PATH + os.pathsep + os.environ.get("PATH", "")
    if command == "test":
        os.chdir(ROOT)
        line = [python(), "-m", "pytest", "-n", "auto", *arguments[1:]]
    else:
        line = [python(), "-m", "bayes_course", command, *arguments[1:]]
    if os.name != "nt":
        os.execv(line[0], line)
    return subprocess.call(line)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
