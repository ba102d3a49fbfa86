import ast
import sys
from pathlib import Path

from neuronscope.engine.teaching.debugging import recorder
from neuronscope.engine.teaching.debugging.launcher import record

ODD = '''
from __future__ import annotations
def numbers():
    """Its docstring."""
    for n in range(5):
        if n == 1:
            continue
        yield n
    else:
        return "end"
class Counter:
    calls, items = 0, [0, 0]
    def place(self):
        self.calls += 1
        return 0
counter, total = Counter(), 0
for n in numbers():
    counter.items[counter.place()] += n
    first, *rest = n, n, n
    while True:
        try:
            total += 1 / (n - 2)
        except ZeroDivisionError:
            total -= 1
        break
print(numbers.__doc__, counter.calls, counter.items, rest, total)
print(sorted(name for name in globals() if name[0] != "_"))
'''


def test_a_program_does_what_it_would_have_done(tmp_path, capsys):
    exec(ODD, {})
    (path := tmp_path / "odd.py").write_text(ODD)
    trace = record(path)
    assert (trace.output, trace.crash) == (capsys.readouterr().out, None)
    [loop] = (each for each in trace.loops if each.line == 17)
    assert [value.item() for value in loop.variables["total"].values] == [0, -0.5, -1.5, -0.5, 0]


def test_it_needs_only_the_standard_library_of_python_3_8():
    for path in Path(recorder.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 8))))
        names = {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
        names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
        assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names
