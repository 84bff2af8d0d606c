"""Everything that depends on parts of nbgrader which it doesn't promise to keep.

Each assumption made here has a test in tests/grading/test_nbgrader_internals.py, or for formgrader
in tests/browser/test_instructor_pages.py, which fails if a new nbgrader breaks it.
"""
