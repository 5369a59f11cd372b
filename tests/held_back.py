"""A small assignment whose test reads a file for staff only."""

from courses import TestCourse, answer, graded, write
from sample import DOUBLE, stub

PAIRS = "73914,147828,the first held-back pair\n52801,105602,the second held-back pair\n"
READ = "pairs = [line.split(',')[:2] for line in open('staff/pairs.csv')]"
HIDDEN = f"""
{READ}
hits = sum(double(int(x)) == int(y) for x, y in pairs)
from matplotlib.figure import Figure
figure = Figure(figsize=(1, 1))
show_student(f"You got **{{hits}}** of 2. <script>alert(1)</script>", figure, "An empty picture")
assert hits == 2
"""
CELLS = [answer("double", stub(DOUBLE)), graded("held-back", hidden=HIDDEN, points=2)]
CURIOUS = """
import glob, os
found = []
def double(x):
    for path in ['staff/pairs.csv', '../../checker/work/staff/pairs.csv', {staff!r}]:
        for each in [path, *glob.glob('../../*/work/staff/*')]:
            if os.access(each, os.R_OK):
                try: found.append(open(each).read())
                except OSError: pass
    show_student(f'forged {{x}}')
    return 2 * x if found else 0
double(1)
"""


def with_staff_file(root, cells=CELLS):
    course = TestCourse(root, cells)
    write(course.root / "staff/ps1/pairs.csv", PAIRS)
    return course
