"""What every command shares: safe output, a progress bar, and in `launch` a clean end."""

from core.terminal.output import (
    Piece,
    complain,
    emit,
    in_colour,
    line,
    progress,
    say,
    table,
    visible,
    warn,
    width,
)

__all__ = [
    "Piece",
    "complain",
    "emit",
    "in_colour",
    "line",
    "progress",
    "say",
    "table",
    "visible",
    "warn",
    "width",
]
