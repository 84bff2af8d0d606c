"""From a submitted notebook to its marks in nbgrader's gradebook."""
