"""Each module here is a section of the benchmark, found by its name.

It has `measure(bench: Bench) -> Iterator[Row]`, and `ONCE = True` if the database makes
no difference to it.
"""
