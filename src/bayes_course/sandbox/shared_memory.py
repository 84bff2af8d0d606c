"""Keep the fork server's memory shared with its workers, which saves a tenth of grading's time.

A forked process copies each page of memory that it writes to, and Python writes to an object even
to read it: to count references, and to look for garbage.
"""

import ctypes
import gc
import platform
import sys

import numpy as np

# In these, an object's first word is its count, and one value means "stop counting" (PEP 683).
_HAS_IMMORTAL_OBJECTS = (
    platform.python_implementation() == "CPython"
    and sys.version_info[:2] in ((3, 12), (3, 13))
    and not getattr(sys, "abiflags", "")
)


def share_memory() -> None:
    """Stop collecting and counting the objects that exist now. They will never be freed."""
    if _HAS_IMMORTAL_OBJECTS:
        _make_immortal()
    gc.freeze()


def _make_immortal() -> None:
    """As None is. Python has no public function for this before version 3.15."""
    containers = gc.get_objects()
    everything = containers + gc.get_referents(*containers)  # kept alive while we use addresses
    word = ctypes.sizeof(ctypes.c_ssize_t)
    places = np.fromiter(map(id, everything), np.intp) // word
    first, last = int(places.min()), int(places.max())
    memory = np.ctypeslib.as_array(
        (ctypes.c_ssize_t * (last - first + 1)).from_address(first * word)
    )
    memory[places - first] = ctypes.c_ssize_t.from_address(id(None)).value
