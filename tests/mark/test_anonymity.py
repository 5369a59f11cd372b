import pytest

from holdout.lms.model import Person
from holdout.mark.anonymity import without_name

JANE = Person("Doe, Jane", {"email": "jane@example.org", "id": "20271234"})


@pytest.mark.parametrize(
    "signature", ["JANE DOE", "Doe, Jane", "Jane\nDoe", "JDOE1", "jane@example.org", "20271234"]
)
def test_a_signature_is_hidden(signature):
    assert without_name(f"<p>By {signature}_hw1.</p>", {"jdoe1": JANE}) == "<p>By [name]_hw1.</p>"


@pytest.mark.parametrize("student", ["max", "10000", "rows"])
def test_an_id_that_may_be_part_of_an_answer_stays(student):
    assert without_name("max(10000 rows)", {student: Person()}) == "max(10000 rows)"


def test_each_member_of_a_group_is_hidden():
    authors = {"group-red": Person("Red"), "jdoe1": JANE, "ann": Person("Ann Abel")}
    assert without_name("Red, by Ann Abel and Jane Doe", authors) == "Red, by [name] and [name]"
