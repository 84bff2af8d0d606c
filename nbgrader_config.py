"""nbgrader and formgrader look for this file. The settings are in grader_config.py."""

load_subconfig("grader_config.py")  # noqa: F821
