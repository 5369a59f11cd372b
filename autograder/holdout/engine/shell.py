"""An IPython shell that behaves like a notebook's kernel, without the kernel's sockets."""

import ast
import builtins
import contextlib
import operator
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from holdout import files, syntax
from holdout.engine import own_lines
from holdout.engine.causes import Keyboard
from holdout.engine.missing_resources import MissingResources
from holdout.engine.outputs import EARLIER_CELL, Outputs
from holdout.engine.scoring import STDERR_FAILURE, note_last_value
from holdout.engine.steps import CellRun, Report, Workplace
from holdout.engine.values import nans
lazy from holdout.engine.figures import trimmed_png

_outputs = Outputs()
_CONFIG = Config({"HistoryManager": {"enabled": False}})
_MAY_BE_MAGIC = re.compile(r"[%!?]|^[^\S\n]*[,;/]", re.MULTILINE)


class CellStopped(BaseException):
    """Stands in for a statement that an earlier attempt did not survive."""


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _outputs.show("execute_result", format_dict)

    def log_output(self, format_dict: dict[str, Any]) -> None:
        pass


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **options: Any) -> None:
        display_id = (options.get("transient") or {}).get("display_id")
        if options.get("update"):
            _outputs.update(data, display_id)
        else:
            _outputs.show("display_data", data, display_id)

    def clear_output(self, wait: bool = False) -> None:
        _outputs.clear(wait)


class _Formatter(DisplayFormatter):
    draw = True

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        # Rendering is most of a plot's cost, and is wasted on output that nobody will see.
        if not self.draw or _outputs.is_full:
            return {"text/plain": ""}, {}
        if isinstance(obj, getattr(sys.modules.get("matplotlib.figure"), "Figure", ())):
            with contextlib.suppress(Exception):  # IPython then meets the error, and shows it
                if png := trimmed_png(obj):
                    return {"text/plain": repr(obj), "image/png": png}, {}
        return super().format(obj, include, exclude)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        # Searching for magics takes longer than most cells run, and valid Python has none.
        text = "".join(lines)
        is_plain = not _MAY_BE_MAGIC.search(text) or syntax.parse(text)
        return lines if is_plain else super().do_token_transforms(lines)


class Shell(InteractiveShell):
    outputs = _outputs
    lacks = MissingResources()
    display_formatter: _Formatter
    input_transformer_manager = _Transformer()
    _progress: int | None = None

    @classmethod
    def shared(cls) -> Shell:
        """This process's shell. A fork server makes it once, before it forks."""
        shell: Shell = cls.instance(
            config=_CONFIG, displayhook_class=_Hook, display_pub_class=_Publisher, colors="nocolor"
        )
        return shell

    def move_into(self, workplace: Workplace) -> None:
        """Start on a run's folder, in a process that is new or newly forked."""
        self.workplace = workplace
        self._preloaded = len(sys.modules)
        sys.stdin = Keyboard()
        vars(builtins).setdefault("run_beside_student", operator.call)
        vars(builtins).setdefault("show_student", lambda *_, **__: None)
        self._restored = {name: _stamp(Path(e)) for name, e in files.entries(workplace.work)}
        if self._progress is not None:
            os.close(self._progress)
        self._progress = os.open(workplace.progress, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.outputs.capture(workplace.temp, workplace.limits.output_lines)

    def run(self, cell: CellRun) -> Report:
        self.put_back(cell.restore)
        self._cell, self._statement = cell, 0
        self._cell_file = ""
        self._statements: list[Iterator[ast.stmt]] = []
        self.lacks.start_cell(cell, self.user_ns)
        self.display_formatter.draw = cell.draw
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            with contextlib.suppress(Exception):  # a cell may have done anything to it
                pyplot.uninstall_repl_displayhook()  # it draws each figure again, for no screen
        self.outputs.take()
        self.outputs.in_cell = True
        report = Report()
        with nans.watching(cell.source if cell.counts_nans else "", self.user_ns) as found:
            result = self.run_cell(cell.source, store_history=True)
        self.outputs.in_cell = False
        error = result.error_before_exec or result.error_in_exec
        note_last_value(report, result.result)
        report.lacks, report.nans = self.lacks.take(), dict(+found)
        if self._cell_file in self.outputs.stderr_writers:
            report.error = STDERR_FAILURE
        report.outputs = self.outputs.take()
        if error is not None:
            report.error = type(error).__name__
            report.message = "".join(output.get("evalue", "") for output in report.outputs)
            report.raised_at = own_lines.claim(error, self.workplace.work) if cell.is_test else []
        return report

    @contextlib.contextmanager
    def forgetting(self) -> Iterator[None]:
        """Cells that are run in the block leave no variable and no history."""
        shell: Any = self
        namespaces = [(names, dict(names)) for names in (shell.user_ns, shell.user_ns_hidden)]
        yield
        for names, before in namespaces:
            names.clear()
            names.update(before)
        history = shell.history_manager
        history.reset(new_session=False)
        history.input_hist_parsed[:] = history.input_hist_raw[:] = [""]
        self.execution_count, self.lacks = 1, MissingResources()
        vars(shell.displayhook).update(dict.fromkeys(("_", "__", "___"), ""))

    def imported_here(self) -> list[str]:
        """The modules that cells had to import, because the fork server had not."""
        return list(sys.modules)[self._preloaded :]

    def put_back(self, names: tuple[str, ...]) -> None:
        """Restore any of these files of the instructor's that a cell has changed."""
        for name in names:
            path = self.workplace.work / name
            if _stamp(path) != self._restored.get(name):
                with contextlib.suppress(OSError):  # Windows can only write over an open file
                    path.unlink()
                with contextlib.suppress(OSError):
                    shutil.copyfile(self.workplace.originals / name, path)
                self._restored[name] = _stamp(path)

    def show_progress(self) -> None:
        """Count one more statement, in a file that outlives a killed process."""
        if self._progress is not None:
            os.write(self._progress, b".")

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> Any:
        self._statements.append(iter(nodelist))
        try:
            return await super().run_ast_nodes(nodelist, *args, **options)
        finally:
            self._statements.pop()

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each top-level statement. True ends the cell."""
        statement = next(self._statements[-1], ast.Pass()) if self._statements else ast.Pass()
        if len(self._statements) == 1:  # a cell magic runs statements of its own
            self._cell_file = code_obj.co_filename
            if self._cell.stop and self._statement >= self._cell.stop_at:
                result.error_in_exec = CellStopped(f"This cell {self._cell.stop}.")
                self.outputs.fail(result.error_in_exec, self._label)
                self.lacks.cut_off([statement, *self._statements[-1]], self._cell.stop)
                return True
            self._statement += 1
            self.show_progress()
        has_failed = bool(await super().run_code(code_obj, result, async_=async_))
        if not self._cell.is_test:
            self._stay_in_reach()
        error = result.error_in_exec if has_failed and result else None
        return not self.lacks.excuse(statement, error) and has_failed

    def _stay_in_reach(self) -> None:
        """Undo a move such as `%cd ..`, which finds the data only on the student's own machine."""
        try:
            os.scandir().close()
        except PermissionError:
            os.chdir(self.workplace.work)
        except OSError:  # the cell has used up its open files, say
            pass

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        # IPython's own tracebacks take longer than most cells, and are mostly library frames.
        error = (exc_tuple or sys.exc_info())[1]
        if error is not None:
            self.outputs.fail(error, self._label)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _label(self, filename: str) -> str | None:
        """How a traceback names this file. None leaves a library's frame out."""
        if not filename.startswith(own_lines.CELL_FILE_PREFIX):
            return None
        return "In this cell" if filename == self._cell_file else EARLIER_CELL

    @contextlib.contextmanager
    def _tee(self, channel: str) -> Iterator[None]:
        yield  # IPython would keep a second, unlimited copy of everything printed

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}  # for a history that we do not keep, at up to a second each

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        may_wait = "await" in raw_cell or "async" in raw_cell  # IPython compiles the cell to see
        return may_wait and super().should_run_async(raw_cell, **options)

    def init_virtualenv(self) -> None:
        pass

    def init_magics(self) -> None:
        super().init_magics()
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            self.register_magic_function(_no_installing, magic_name=installer)

    def init_environment(self) -> None:
        # Plotly would otherwise put megabytes of script before its first figure.
        os.environ.setdefault("PLOTLY_RENDERER", "plotly_mimetype")

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """A page can show only a still picture, whichever backend a cell asks for."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        self.user_ns["_exit_code"] = subprocess.run(command, shell=True).returncode
        self.outputs.read_consoles()


def _no_installing(_line: str) -> None:
    print("Packages are not installed during grading.")


def _stamp(path: Path) -> tuple[int, ...] | None:
    """Something that differs after any change to the file. None if it is gone."""
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
