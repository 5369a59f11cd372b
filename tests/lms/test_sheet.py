import csv
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from holdout.errors import HoldoutError
from holdout.lms import times
from holdout.lms.text_sheet import TextSheet

CELLS = st.text('ab ,;"\n\ré', max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    column=st.integers(0, 3),
)
@example(rows=[["", "", ";\r;", "\r;0"]], separator=",", quoting=csv.QUOTE_MINIMAL, column=0)
def test_changing_a_cell_changes_nothing_else(rows, separator, quoting, column):
    def saved():
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerows([list("wxyz"), *rows])
        return text.getvalue().encode()

    rows[-1][column] = "1,5"
    sheet = TextSheet("any.csv", saved())
    rows[-1][column] = "7,5"
    assert sheet.with_scores(column, {len(rows): 7.5}) == saved()


def test_an_open_quote_names_its_line():
    with pytest.raises(HoldoutError, match="from line 2"):
        TextSheet("sheet.csv", b'id,name\n1,"Ann\n2,Bo\n')


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Monday, 4 January 2027, 12:05 AM", "2027-01-04 00:05:00"),
        ("Monday, January 4, 2027, 2:05 PM", "2027-01-04 14:05:00"),
        ("2027-01-04 14:05", "2027-01-04 14:05:00"),
        ("Jan 15, 2027 at 11:59pm", "2027-01-15 23:59:00"),
        ("15-Jan-2027 12:00:30 p.m.", "2027-01-15 12:00:30"),
        ("2027-01-15 22:59:00 UTC", "2027-01-15 22:59:00+00:00"),
        ("2027/01/04 14:05", "2027-01-04 14:05:00"),
        ("04.01.2027 14:05", "2027-01-04 14:05:00"),
        ("1/15/27 11:59 PM", "2027-01-15 23:59:00"),
        ("15/01/2027 23:59", "2027-01-15 23:59:00"),
        ("04/01/2027 14:05", "None"),
        ("Jan 15 at 11:59pm", "None"),
        ("2027-01-15 23:59 EST", "None"),
        ("2027-01-04", "None"),
    ],
)
def test_times_are_read_but_never_guessed(text, time):
    assert str(times.read_time(text)) == time
