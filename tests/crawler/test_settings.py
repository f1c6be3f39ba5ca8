import os
import subprocess
import sys


def test_numpy_is_given_one_thread_before_it_is_imported():
    code = "import crawler.settings, os, sys; print('numpy' in sys.modules, os.environ['OPENBLAS_NUM_THREADS'])"
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split() == ["False", "1"]
