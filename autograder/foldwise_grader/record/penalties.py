"""Late penalties in a course that has configured nbgrader's own plug-in for them."""

import logging

from foldwise_grader.course import Course


def apply_nbgrader_penalties(course: Course, assignment: str) -> None:
    """Worked out afresh on every run, so that marks given by hand since the last one are covered."""
    if not (course.config.get("AssignLatePenalties") or course.config.get("LateSubmissionPlugin")):
        return
    from nbgrader.api import Gradebook
    from nbgrader.preprocessors import AssignLatePenalties

    step = AssignLatePenalties(config=course.config)
    step.log.setLevel(logging.ERROR)
    step.init_plugin()
    with Gradebook(
        f"sqlite:///{course.gradebook_path}", course.setting("course_id", "default_course")
    ) as book:
        for submission in book.assignment_submissions(assignment):
            late = submission.total_seconds_late
            for notebook in submission.notebooks:
                penalty = late and step.plugin_inst.late_submission_penalty(
                    submission.student_id, notebook.score, late
                )
                notebook.late_submission_penalty = min(max(penalty, 0), notebook.score) if penalty else None
        book.db.commit()
