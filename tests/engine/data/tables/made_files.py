"""Small files in each format, shared by the tests of their readers."""

import openpyxl

from neuronscope.engine.data.tables import guess_roles, to_dataset

ROWS = [["키", "몸무게", "합격"], [1.234, 60, "예"], [0.1 + 0.7, 72, "아니오"], [2.5, 81, "예"]]
ARFF = """% a comment
@RELATION 'the weather'
@attribute 'air temp' REAL % degrees
@attribute outlook {sunny, 'light, rain', 흐림}
@attribute level{1,2,3}
@attribute note string
@attribute play {no,yes}

@data
"""


def dataset_of(table):
    return to_dataset(table, guess_roles(table)).dataset


def save_xlsx(path, sheets, top=0, left=0):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, cells in enumerate(rows, top + 1):
            for column, value in enumerate(cells, left + 1):
                sheet.cell(row, column, value)
    book.save(path)
    return path
