"""What a part of the benchmark gives to run.py, which prints it and judges it."""
from collections.abc import Iterator
from typing import NamedTuple


class Row(NamedTuple):
    cells: list[str]
    target: str = ""  # in the heading, the title of the targets' column, if there is one
    is_met: bool = True


Table = Iterator[Row]  # the first row is the heading
