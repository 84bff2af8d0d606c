"""Calling an answer on cases and naming its mistake, for the notebook and the grader alike."""
