"""What the fork server does to its own objects. It can't be undone, so it is tried in a child."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys, weakref
from bayes_course.sandbox.shared_memory import share_memory

class Thing: pass

def is_counted(thing):
    before = sys.getrefcount(thing)
    another = thing
    return sys.getrefcount(another) > before

old = [Thing()]
share_memory()
old.append(Thing())
print(is_counted(old[0]), is_counted(old[1]), weakref.ref(old.pop())() is None, len(old))
"""


@pytest.mark.skipif(sys.version_info[:2] not in ((3, 12), (3, 13)), reason="needs PEP 683")
def test_only_the_objects_that_existed_before_stop_being_counted():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "False True True 1\n"), done.stderr
