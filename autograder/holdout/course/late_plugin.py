"""nbgrader's own late-submission plugin, which a course may use in place of our policy."""

from nbgrader import api
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from holdout.course.course import Course
from holdout.course.gradebook import read_seconds_late
from holdout.course.lateness import Deadlines


class LatePlugin:
    def __init__(
        self, course: Course, gradebook: api.Gradebook, assignment: str, deadlines: Deadlines
    ) -> None:
        self._gradebook, self._assignment, self._deadlines = gradebook, assignment, deadlines
        step = AssignLatePenalties(parent=course.autograde)
        step.init_plugin()
        self._plugin = step.plugin_inst

    def penalties(self, student: str, points: dict[str, float]) -> dict[str, float]:
        """By notebook, as `points` are."""
        if type(self._plugin) is LateSubmissionPlugin and self._plugin.penalty_method == "none":
            return {}
        seconds = read_seconds_late(self._gradebook, self._assignment, student)
        if (by_our_records := self._deadlines.seconds_late(student)) is not None:
            seconds = min(seconds, by_our_records)  # nbgrader does not know of these extensions
        charge = self._plugin.late_submission_penalty
        return {
            notebook: float(max(min(charge(student, score, seconds) or 0, score), 0))
            for notebook, score in points.items()
            if seconds > 0
        }
