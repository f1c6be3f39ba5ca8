"""Python environments and checkouts apart from the one that the tests run in. No package index is contacted."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.operator import PROJECT

_SOURCES = ("crawler", "pipelines", "seeds", "pyproject.toml", "scrapy.cfg", "README.md", "LICENSE", ".gitignore")
_WOULD_FIND_THE_PROJECT = ("PYTHONPATH", "SCRAPY_SETTINGS_MODULE", "DATABASE_URL")


def variables(**extra):
    """The environment variables of a user who has set nothing up."""
    return {name: value for name, value in os.environ.items() if name not in _WOULD_FIND_THE_PROJECT} | extra


def run(*command, cwd, **extra):
    done = subprocess.run(command, cwd=cwd, env=variables(**extra), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def copy_checkout(target):
    """The project's sources, where a build can leave its litter."""
    target.mkdir()
    for name in _SOURCES:
        if (PROJECT / name).is_dir():
            shutil.copytree(PROJECT / name, target / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(PROJECT / name, target)
    return target


def dependencies_only(target):
    """A virtual environment with every installed package but this project. Gives its `bin` folder."""
    venv.create(target, symlinks=True)
    packages = Path(sysconfig.get_path("purelib"))
    for package in packages.iterdir():
        if "tadoru" not in package.name and package.name not in ("crawler", "pipelines"):
            (target / packages.relative_to(sys.prefix) / package.name).symlink_to(package)
    found = subprocess.run([target / "bin/python", "-I", "-c", "import crawler"], capture_output=True)
    assert found.returncode, "the project leaked into the environment"
    return target / "bin"
