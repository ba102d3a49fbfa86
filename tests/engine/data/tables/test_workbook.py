import datetime

import numpy as np
import openpyxl
import pytest
import xlwt

from neuronscope.engine.data.tables import ReadOptions, read_table
from neuronscope.engine.errors import InputError
from tests.engine.data.tables.made_files import ROWS, dataset_of, save_xlsx


def save_xls(path, sheets, top=0, left=0):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows, top):
            for column, value in enumerate(cells, left):
                sheet.write(row, column, value)
    book.save(path)
    return path


@pytest.mark.parametrize("save", [save_xlsx, save_xls])
def test_a_workbook_with_notes_first_and_the_table_set_in(save, tmp_path):
    sheets = {"Notes": [["About"], ["Made in", 2024]], "자료": [["Survey"], [], *ROWS], "Empty": []}
    path = save(tmp_path / "book.dat", sheets, top=2, left=1)
    table = read_table(path)
    assert (table.options.sheet, table.options.header, table.sheets) == ("자료", 5, tuple(sheets))
    assert table.lines.tolist() == [6, 7, 8]
    assert [column.number for column in table.columns] == [2, 3, 4]
    assert dataset_of(table).X.tolist() == [row[:2] for row in ROWS[1:]]
    assert dataset_of(table).classes == ("아니오", "예")
    assert read_table(path, ReadOptions(sheet="2")).options.sheet == "자료"
    assert read_table(path, ReadOptions(sheet="notes")).options.sheet == "Notes"
    for sheet in ("Empty", "9"):
        with pytest.raises(InputError, match="Notes, 자료, Empty"):
            read_table(path, ReadOptions(sheet=sheet))


def test_stored_numbers_are_beyond_doubt_beside_typed_ones(tmp_path):
    day = datetime.date(2024, 3, 1)
    rows = [["a", "b", "day", "ok"], [1.234, "1,5", day, True], [2.345, "#N/A", day, False]]
    path = save_xlsx(tmp_path / "book.xlsx", {"Data": rows})
    for options in (ReadOptions(), ReadOptions(decimal=",")):
        a, b, days, ok = read_table(path, options).columns
        assert a.values.tolist() == [1.234, 2.345]
        np.testing.assert_array_equal(b.values, [1.5, np.nan])
        assert (days.categories, ok.categories) == (("2024-03-01",), ("TRUE", "FALSE"))


@pytest.mark.parametrize("save", [save_xlsx, save_xls])
@pytest.mark.parametrize("share", [0.1, 0.5])
def test_a_cut_off_workbook(save, share, tmp_path):
    path = save(tmp_path / "book", {"Data": ROWS})
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match="cut off or damaged"):
        read_table(path)


def test_a_cell_that_is_only_formatted_does_not_count_towards_the_limit(tmp_path):
    path = save_xlsx(tmp_path / "book.xlsx", {"Data": ROWS})
    book = openpyxl.load_workbook(path)
    book.active["ZZ1000000"].number_format = "0.00"
    book.save(path)
    assert len(read_table(path)) == 3
