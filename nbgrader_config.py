c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "holdout"
c.CourseDirectory.release_directory = "assignments"

# `holdout release` fills in each {{@points}}. This has `nbgrader generate_assignment` do so too.
c.GenerateAssignment.preprocessors.insert(1, "holdout.course.points.FillPoints")

# `holdout release` refreshes an assignment's file of the same name from each of these.
c.Holdout.masters = ["source/checks.py", "data/*.csv"]

# Seconds that one cell may take.
c.Execute.timeout = 30

# `holdout grade` writes the feedback. Should anyone run `nbgrader generate_feedback` instead,
# these keep hidden tests, their outputs and mark schemes off its pages.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]

# `nbgrader export` leaves a score empty until it is final, where it would write 0 or part of it.
c.ExportApp.plugin_class = "holdout.hosts.nbgrader_export.FinalScores"
