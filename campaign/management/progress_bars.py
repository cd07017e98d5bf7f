"""A command's progress bar. It is drawn on a terminal, and never in a pipe or a log."""

from typing import Any

from tqdm import tqdm

from rules.basics.progress_bars import ProgressBar

MEASURED = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"


class TerminalProgressBar(ProgressBar):
    bar: "tqdm[Any] | None" = None
    stage = ""

    def show(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self.bar is None or stage != self.stage:
            self.clear()
            self.stage = stage
            self.bar = tqdm(
                desc=stage,
                total=total,
                bar_format=MEASURED if total else "{desc}...",
                leave=False,
                disable=None,
            )
        self.bar.update(done - self.bar.n)

    def clear(self) -> None:
        if self.bar is not None:
            self.bar.close()
        self.bar = None
