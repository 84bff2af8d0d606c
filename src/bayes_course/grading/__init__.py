"""From a pile of submissions to marks, feedback, sheets and a report."""
