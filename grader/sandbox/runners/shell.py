"""IPython, set up as Jupyter's kernel is, but with no shell, installer or window behind it."""

# IPython's own functions have no types.
# mypy: allow-untyped-calls

import asyncio
import contextlib
import os
import re
import sys
import tokenize
from collections.abc import Iterator
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.compilerop import CachingCompiler
from IPython.core.display import TextDisplayObject
from IPython.core.displayhook import DisplayHook
from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .. import interpreter, record
from ..recorders import figures, refusals

_IDLE_LINE_MAGICS = (
    *("pip", "conda", "mamba", "micromamba", "uv", "config", "pinfo", "pinfo2", "autoreload", "aimport"),
    *("store", "autosave", "clear"),  # Jupyter's kernel adds these to IPython's.
)
_SHELL_CELL_MAGICS = ("bash", "sh", "script", "system", "sx", "cmd", "!")
_INSTALLER = re.compile(r"\b(?:pip3?|conda|mamba|apt|apt-get)\b")
# IPython's own syntax starts a line or follows `=` with one of these signs, or has a question mark.
_MAY_BE_IPYTHONS = re.compile(r"(?:^|=)[\s\\]*[%!,;/]|\?")
# Jupyter's kernel has loaded jedi, which raises Python's limit to this.
_RECURSION_LIMIT = 3000


class _Compiler(CachingCompiler):
    def get_code_name(self, *args: Any) -> str:
        return record.cell_file()


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Spare plain Python from being cut into tokens, which takes longer than to compile it."""
        return super().do_token_transforms(lines) if any(map(_MAY_BE_IPYTHONS.search, lines)) else lines


class _Display(DisplayHook):
    def write_output_prompt(self) -> None:
        """Leave out `Out[3]:`, which is no part of what the student printed."""

    def write_format_data(self, format_dict: dict[str, str], md_dict: Any = None) -> None:
        if "text/plain" in format_dict:
            print(format_dict["text/plain"])

    def quiet(self) -> bool:
        """Tell whether the cell ends in a semicolon. IPython's own method looks in the history, which is off."""
        shell: Any = self.shell
        with contextlib.suppress(SyntaxError, tokenize.TokenError):
            return bool(self.semicolon_at_end_of_expression(shell.running_source))
        return False


class Kernel(InteractiveShell):
    """Runs cells. Shell lines, installers and windows do nothing, and errors are returned and not drawn."""

    running_source = ""
    rewrites_modules = False
    uses_asyncio = False
    missing_extension: ImportError | None = None

    def execute(self, source: str) -> BaseException | None:
        """Run a cell, and return the error that stopped it, if any."""
        self.running_source = source
        interpreter.start_stack_here()
        result = self.run_cell(source)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        if self.missing_extension and isinstance(error, UsageError) and "not found" in str(error):
            return self.missing_extension.with_traceback(error.__traceback__)  # It may have brought that magic.
        return error

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles every cell an extra time to find that out."""
        may_be_async = "await" in raw_cell or "async" in raw_cell
        return may_be_async and bool(super().should_run_async(raw_cell, **options))

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> Any:
        with self._event_loop_running():
            return await super().run_code(code_obj, result, async_=async_)

    @contextlib.contextmanager
    def _event_loop_running(self) -> Iterator[None]:
        """Let the code find a running event loop, as in Jupyter, where `asyncio.run` is therefore an error."""
        if not self.uses_asyncio or asyncio._get_running_loop():
            yield
            return
        asyncio._set_running_loop(get_asyncio_loop())
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def load_extension(self, name: str) -> None:
        """Do `%load_ext`. One that is not installed stops only the cells that use its magics."""
        name = name.partition("#")[0].strip()
        if name == "autoreload" and not self.rewrites_modules:
            return  # It takes time before each cell, and would find no module changed.
        extensions: Any = self.extension_manager
        try:
            extensions.load_extension(name)
        except ImportError as error:
            self.missing_extension = error

    def change_folder(self, line: str) -> None:
        """Do `%cd`, if the folder is one of the run's own."""
        folder = line.strip().strip("'\"")
        if record.is_in_folder(os.path.realpath(folder) + os.sep):
            with contextlib.suppress(OSError):
                os.chdir(folder)

    def system(self, command: str) -> None:
        if not _INSTALLER.search(command):
            refusals.note_skipped_shell()

    def getoutput(self, *args: Any, **kwargs: Any) -> list[str]:
        refusals.note_skipped_shell(output_is_used=True)
        return []

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        __import__("matplotlib.pyplot")  # With no globals, it counts as the student's import.
        return None, "agg"

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        pass

    showindentationerror = showsyntaxerror

    def init_virtualenv(self) -> None:
        pass


def start(sources: list[str]) -> Kernel:
    """Return the kernel, ready for a notebook with these cells."""
    _kernel.rewrites_modules = any(re.search(r"%%(?:write)?file|\.py['\"]", source) for source in sources)
    _kernel.uses_asyncio = any("asyncio" in source for source in sources)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    return _kernel


def _make_kernel() -> Kernel:
    config = Config({"HistoryManager": {"enabled": False}, "DisplayFormatter": {"active_types": ["text/plain"]}})
    kernel: Any = Kernel.instance(config=config, compiler_class=_Compiler, displayhook_class=_Display, cache_size=3)
    kernel.input_transformer_manager = _Transformer()
    magics = kernel.magics_manager.magics
    magics["line"].update(dict.fromkeys(_IDLE_LINE_MAGICS, lambda *_: None))
    magics["line"].update(dict.fromkeys(("load_ext", "reload_ext"), lambda line: kernel.load_extension(line)))
    magics["line"]["cd"] = lambda line: kernel.change_folder(line)
    magics["cell"].update(dict.fromkeys(_SHELL_CELL_MAGICS, lambda _, cell: kernel.system(cell)))
    as_text = kernel.display_formatter.formatters["text/plain"]
    as_text.for_type(TextDisplayObject, lambda shown, printer, _: printer.text(str(shown.data)))
    as_text.for_type_by_name("matplotlib.figure", "Figure", lambda figure, *_: figures.display(figure))
    # IPython loads much on first use, which the runs would each pay for.
    kernel.run_cell("%matplotlib inline\n!pip\nNone" if "matplotlib.pyplot" in sys.modules else "!pip\nNone")
    assert isinstance(kernel, Kernel)
    return kernel


_kernel = _make_kernel()
