from neuronscope.engine.data.tables import read_text
from tests.engine.data.tables.made_files import ARFF


def test_arff_dense_quoted_and_sparse():
    rows = "1.5, sunny, 1, 'it\\'s', yes\n?,'light, rain',2,\"a%b\",no % wet\n{0 3, 1 흐림, 3 'x y'}, {2}\n"
    table = read_text(ARFF + rows)
    assert [column.name for column in table.columns] == ["air temp", "outlook", "level", "note", "play"]
    assert [column.numeric for column in table.columns] == [True, False, False, False, False]
    assert table.head() == (
        ("1.5", "sunny", "1", "it's", "yes"),
        ("?", "light, rain", "2", "a%b", "no"),
        ("3", "흐림", "1", "x y", "no"),
    )
    assert table.lines.tolist() == [10, 11, 12]
