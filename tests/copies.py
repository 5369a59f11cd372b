"""Made-up classes, dealt from pools of answers, with disguised copies planted in them."""

import ast
import random
import warnings

from courses import TestCourse
from holdout import syntax
from holdout.course import known_answers
from holdout.course.assignments import load_assignment
from holdout.course.course import Course
from holdout.grade.copying.own_work import Handout
from holdout.grade.copying.pairs import compare
from holdout.model import Assignment, Cell, MasterNotebook, NotebookResult, RanCell, Role, Status
from holdout.scaffold.layout import lay_out

_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}


def assignment_with(stubs, solutions=None, kind="code", prompts=()):
    cells = [Cell("markdown", prompt) for prompt in prompts]
    cells += [Cell(kind, stub, Role.ANSWER, name) for name, stub in stubs.items()]
    return Assignment("ps1", (MasterNotebook("ps1", tuple(cells), solutions or {}),))


def shipped(root, name):
    """An assignment of ours, and its known answers: so few that honest students share each."""
    lay_out(root)
    with TestCourse(root, assignment=name).release().gradebook() as gradebook:
        assignment = load_assignment(Course(root), gradebook, name)
    folder = root / known_answers.FOLDER / name
    return assignment, {
        cell: [answer.source for answer in known_answers.read_answers(folder, cell)]
        + known_answers.read_written_answers(folder, cell)
        for cell in assignment.masters[0].solutions
    }


def dealt(pools, size, rng):
    """Each student's answers. One is dealt twice only if its pool is smaller than the class."""
    columns = [
        rng.sample(pool, size) if size <= len(pool) else rng.choices(pool, k=size)
        for pool in pools.values()
    ]
    return [dict(zip(pools, row, strict=True)) for row in zip(*columns, strict=True)]


def disguised(answers, rng, edits=False):
    """Code is renamed, reordered, laid out anew and commented. Prose is left as it is."""
    with warnings.catch_warnings(action="ignore"):
        trees = {name: syntax.parse(source) for name, source in answers.items()}
    return answers | {name: _disguised(tree, rng, edits) for name, tree in trees.items() if tree}


def _disguised(tree, rng, edits):
    nodes = list(ast.walk(tree))
    bound = _names(tree, ast.Store) | {node.arg for node in nodes if isinstance(node, ast.arg)}
    new = {name: f"{rng.choice('abcxyz')}{n}" for n, name in enumerate(sorted(bound))}
    for node in nodes:
        match node:
            case ast.Name():
                node.id = new.get(node.id, node.id)
            case ast.arg():
                node.arg = new[node.arg]
            case ast.Module() | ast.FunctionDef() | ast.For() | ast.While() | ast.If():
                _reorder(node.body)
            case ast.Compare(ops=[op]) if edits and type(op) in _MIRRORED and rng.random() < 0.5:
                node.ops = [_MIRRORED[type(op)]()]
                node.left, node.comparators = node.comparators[0], [node.left]
        if edits and isinstance(node, ast.FunctionDef):
            idle = ast.parse(f"unused = {rng.randrange(100)}").body[0]
            node.body.insert(rng.randrange(len(node.body)), idle)
    lines = ast.unparse(tree).splitlines()
    return "\n".join(
        line + f"  # step {rng.randrange(99)}" * (rng.random() < 0.3) for line in lines
    )


def _reorder(body):
    """Swap neighbouring functions, and assignments that do not depend on each other."""
    for at in range(len(body) - 1):
        first, second = body[at : at + 2]
        clash = _names(first, ast.Store) & _names(second) | _names(second, ast.Store) & _names(
            first
        )
        kinds = {type(first), type(second)}
        if kinds == {ast.FunctionDef} or (kinds == {ast.Assign} and not clash):
            body[at : at + 2] = second, first


def _names(tree, use=ast.AST):
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def own_works(assignment, everyone):
    """By each student's position, as text. No two students' files are identical."""
    handout, (master,), works = Handout(assignment), assignment.masters, {}
    asked = [cell for cell in master.cells if cell.role is Role.ANSWER]
    for student, answers in enumerate(everyone):
        cells = tuple(RanCell(Cell(c.cell_type, answers[c.name], c.role, c.name)) for c in asked)
        ran = NotebookResult(master.name, Status.GRADED, cells, file="file")
        works[str(student)] = handout.own_work({"file": b"%d" % student}, (ran,))
    return works


def sets_in(assignment, everyone):
    works = own_works(assignment, everyone)
    return compare(works, works.get, Handout(assignment).solution).sets


def copies_found(assignment, pools, size, copies, seed, disguise=disguised):
    """How many of the planted pairs are among the first 30."""
    rng = random.Random(seed)
    everyone = dealt(pools, size - copies, rng)
    everyone += [disguise(answers, rng) for answers in everyone[:copies]]
    pairs = [pair.students for each in sets_in(assignment, everyone) for pair in each.pairs]
    return sum(int(second) - int(first) == size - copies for first, second in pairs[:30])
