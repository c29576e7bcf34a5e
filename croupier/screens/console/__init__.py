"""The croupier's console. Importing this loads no Qt, so that a failure can be explained."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from croupier.link.target import Target
from croupier.screens.launch import run_screen

if TYPE_CHECKING:
    from croupier.screens.console.window import ConsoleWindow


def open_console(
    target: Target,
    *,
    fullscreen: bool = False,
    sign_in: tuple[str, str] | None = None,
    draw: Callable[[], object] | None = None,
    language: str | None = None,
) -> int:
    """Run until closed. `sign_in` is a name and its PIN; `draw` draws from a simulated shoe."""

    def build() -> "ConsoleWindow":
        from croupier.screens.console.window import ConsoleWindow

        return ConsoleWindow(target, sign_in=sign_in, draw=draw, language=language)

    return run_screen(build, fullscreen=fullscreen)
