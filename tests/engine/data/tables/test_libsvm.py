from neuronscope.engine.data.tables import read_text
from tests.engine.data.tables.made_files import dataset_of


def test_libsvm():
    table = read_text("+1 1:0.5 3:2 # first\n\n-1 qid:4 2:-1e-1\n-1\n")
    dataset = dataset_of(table)
    assert dataset.X.tolist() == [[0.5, 0, 2], [0, -0.1, 0], [0, 0, 0]]
    assert (dataset.features, dataset.classes) == (("x1", "x2", "x3"), ("-1", "1"))
    assert (dataset.y.tolist(), table.lines.tolist()) == ([1, 0, 0], [1, 3, 4])
    assert dataset_of(read_text("1 0:7 1:8\n0 1:9")).X.tolist() == [[7, 8], [0, 9]]


def test_times_of_day_are_not_libsvm():
    assert read_text("2024-01-01 10:30\n2024-01-02 09:15\n").declared_label is None
