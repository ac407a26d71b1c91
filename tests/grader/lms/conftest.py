import shutil

import pytest

from foldwise_grader.course import Course
from foldwise_grader.record.database import create_gradebook
from tests.grader.lms.downloads import ONE, THREE, TWO


@pytest.fixture(scope="session")
def empty_class(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("empty_class"))
    for name in (ONE, TWO, THREE):
        course.folder("source", name).mkdir(parents=True)
        (course.folder("source", name) / f"{name}.ipynb").touch()
    create_gradebook(course)
    return course.root


@pytest.fixture
def course(empty_class, tmp_path):
    return Course(shutil.copytree(empty_class, tmp_path / "class"))
