"""Set the course up if need be, then open it: python run.py [test | COMMAND ...]"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
STAMP = VENV / "bayes-course-installed"
FOLDERS = [VENV, VENV / "Scripts", VENV / "Library" / "bin"] if os.name == "nt" else [VENV / "bin"]
PATH = os.pathsep.join(map(str, FOLDERS))


def python() -> str:
    return shutil.which("python", path=PATH) or ""


def step(message: str, *command: object) -> None:
    print(f"\n==> {message}", flush=True)
    if subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit("That step failed. Mend what it reports above, and run this again.")


def create() -> None:
    tools = [shutil.which("micromamba"), shutil.which("mamba"), shutil.which("conda")]
    conda = next(filter(None, tools), None)
    if not conda and sys.version_info < (3, 11):
        sys.exit("The course needs Python 3.11 or later, or else micromamba, mamba or conda.")
    shutil.rmtree(VENV, ignore_errors=True)
    if conda:
        os.environ.update(CONDA_ALWAYS_YES="true", MAMBA_ALWAYS_YES="true")  # not all take --yes
        command = [conda, "env", "create", "--prefix", VENV, "--file", "environment.yml"]
        step("Installing the libraries into .venv (once; about 3 GB)", *command)
    else:
        step("Making .venv (micromamba would need less disk)", sys.executable, "-m", "venv", VENV)


def install(extra: str) -> None:
    """The stamp is written last, so an install that was interrupted is done again."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "environment.yml"))
    version = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    done = STAMP.read_text().split() if STAMP.exists() and python() else []
    if version not in done:
        create()
        done = [version]
    if (target := f".[{extra}]" if extra else ".") not in done:
        step("Installing the course", python(), "-m", "pip", "install", "--editable", target)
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
