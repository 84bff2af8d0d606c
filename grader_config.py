"""The one grading configuration, for `bayes-course` and for nbgrader itself.

Settings that name students, such as extensions, go in classroom/config.py, which git ignores.
"""

import runpy
from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

# A unit that is not listed here is an assignment by itself. Units are named in full or by number.
c.Assignments.units = {}  # such as {"week-1": ["01", "02"]}
c.Assignments.weights = {}  # in term.csv, such as {"00": 0, "week-1": 2}; if empty, by points

# Deadlines, by assignment. See docs/teaching.md.
c.Deadlines.timezone = "UTC"  # such as "Europe/London"
c.Deadlines.due = {}  # such as {"01": "2027-02-01 23:59"}
c.Deadlines.extensions = {}  # such as {"01": {"ada": "2027-02-04 12:00", "bo": "waived"}}
c.Deadlines.percent_per_day = 10  # of the score, for each day or part of one
c.Deadlines.grace_minutes = 0
c.Deadlines.flat_percent = None  # for work that Canvas flags as late, without saying how late

# What one answer may use. It may start no other process. See docs/confinement.md.
c.Limits.seconds = 5
c.Limits.memory_mb = 1024
c.Limits.output_mb = 4
c.Limits.disk_mb = 64
c.Limits.files = 1000
c.Limits.threads = 16
c.Limits.confined = True

# nbgrader's folders. `bayes-course build` makes exercises/ from solutions/. nbgrader's own
# generate_assignment erases its target, so it makes the same files in classroom/release/.
c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "bayes"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "classroom/release"
c.CourseDirectory.submitted_directory = "classroom/submitted"
c.CourseDirectory.autograded_directory = "classroom/autograded"
c.CourseDirectory.feedback_directory = "classroom/feedback"
c.CourseDirectory.db_url = f"sqlite:///{root / 'classroom' / 'gradebook.db'}"
c.CourseDirectory.ignore = [".*", "__pycache__", "feedback", "*.py", "*.pyc", "editions.json"]

# Our steps, in place of nbgrader's.
c.GenerateAssignment.pre_convert_hook = "bayes_course.grading.plugins.open_classroom"
c.GenerateAssignment.preprocessors = ["bayes_course.publishing.steps.MakeHandout"]
c.Autograde.pre_convert_hook = "bayes_course.grading.plugins.expect"
c.Autograde.exporter_class = "bayes_course.grading.plugins.Mark"
c.GenerateFeedback.exporter_class = "bayes_course.grading.plugins.Feedback"

# Keep this last, so that the private settings have the final word.
if (private := root / "classroom" / "config.py").exists():
    runpy.run_path(str(private), {"c": c})
