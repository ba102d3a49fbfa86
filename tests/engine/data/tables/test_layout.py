import numpy as np
import pytest

from neuronscope.engine.data.tables import ReadOptions, read_table, read_text
from neuronscope.engine.errors import InputError

HEADER = "height,weight,result\n"
ROWS = "1.5,60,no\n2.25,72,yes\n-3,1250,no\n4.75,81,yes\n5.5,90,yes\n"
CLEAN = HEADER + ROWS
VALUES = [[1.5, 2.25, -3, 4.75, 5.5], [60, 72, 1250, 81, 90], ["no", "yes", "no", "yes", "yes"]]


def contents(table):
    return [
        column.values.tolist() if column.numeric else [column.text(row) for row in range(len(table))]
        for column in table.columns
    ]


def names(table):
    return [column.name for column in table.columns]


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "empty lines": "\n\n" + CLEAN.replace("\n", "\n \n"),
    "tabs": CLEAN.replace(",", "\t"),
    "uneven tabs": CLEAN.replace(",", "\t").replace("-3\t", "-3\t\t").replace("1.5\t", "1.5\t\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'),
    "thousands": CLEAN.replace("1250", '"1,250"'),
    "aligned": each_line(lambda line: "".join(cell.rjust(9) for cell in line.split(","))),
    "spaces then a tab": each_line(lambda line: line.replace(",", " ", 1).replace(",", "\t")),
    "stray spaces": CLEAN.replace(",", " , "),
    "markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |").replace(
        "\n", "\n|--|---|:-:|\n", 1
    ),
    "fenced": f"```csv\n{CLEAN}```\n",
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty columns": each_line(lambda line: f",{line},,"),
    "trailing delimiter below": HEADER + each_line(lambda line: line + ",", ROWS),
    "title": "Class survey, spring 2024\n\n" + CLEAN,
    "padded title": "Survey,,\nRows,5,\n,,\n" + CLEAN,
    "title of equal width": "Survey, class 3, spring\n\n" + CLEAN,
    "comments": "# made by: Kim, Lee, Park\n# 2024\n" + CLEAN,
    "many comments": "# a remark, with a comma\n" * 300 + CLEAN,
    "numpy header": "# " + CLEAN,
    "numpy header and spaces": "# " + CLEAN.replace(",", " "),
    "group names": "body,body,exam\n" + CLEAN,
    "units": HEADER + "(m),(kg),\n" + ROWS,
    "types": HEADER + "continuous,continuous,discrete\n,,class\n" + ROWS,
    "header again": CLEAN.replace("-3,", HEADER + "-3,"),
    "total": CLEAN + "Total,1553,\n",
    "total in the label": CLEAN + "11,1553,합계\n",
    "total and mean": CLEAN + "11,1553,Sum\n2.2,310.6,Average\n",
    "subtotal": CLEAN.replace("-3,", "3.75,132,Subtotal\n-3,"),
    "bare total": CLEAN + "11,1553,\n",
    "footnote": CLEAN + "\nSource: a survey\n",
    "bare delimiters": CLEAN + ",,\n,,\n",
    "end of file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, tmp_path):
    path = tmp_path / "survey.txt"
    path.write_bytes(text.encode())
    table = read_table(path)
    assert names(table) == ["height", "weight", "result"]
    assert contents(table) == VALUES


@pytest.mark.parametrize("above", ["", "Survey\n", "Survey of 2024,,\n\n", "# remark\n"])
def test_without_a_header_the_first_row_is_kept(above):
    table = read_text(above + ROWS)
    assert contents(table) == VALUES
    assert names(table) == ["column 1", "column 2", "column 3"]
    assert table.options.header == 0


def test_a_headerless_file_with_decimal_commas_splits_at_semicolons():
    assert contents(read_text("1,5;2,5;0\n3,5;4,5;1\n")) == [[1.5, 3.5], [2.5, 4.5], [0, 1]]


@pytest.mark.parametrize("first", ["?,60,no", ",,no", "about 2,60,no"])
def test_a_faulty_first_row_is_no_header(first):
    table = read_text(f"{first}\n{ROWS}")
    assert table.lines.tolist() == [1, 2, 3, 4, 5, 6]
    assert np.isnan(table.columns[0].values[0])


def test_skipped_lines_are_named_and_rows_keep_their_lines():
    table = read_text("Survey\n\n" + HEADER + "m,kg,\n" + ROWS + "Total,1553,\n")
    assert table.lines.tolist() == [5, 6, 7, 8, 9]
    assert table.options == ReadOptions(delimiter=",", decimal=".", header=3)
    assert table.notes == (
        "The column names are on line 3.",
        "Lines 1, 4 are titles, units or remarks, and are skipped.",
        "Line 10 sums up other rows, and is skipped.",
    )


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_the_resolved_options_give_the_same_table_again(text):
    assert contents(read_text(text, read_text(text).options)) == VALUES


def test_average_may_be_a_class():
    table = read_text("a,b,grade\n1,9,good\n2,7,poor\n3,8,good\n4,1,poor\n9,2,average\n")
    assert len(table) == 5


@pytest.mark.parametrize("header", ["0,1,2,target", ",0,1,2", "0,1,2,3", "2019,2020,2021,grew"])
def test_a_header_of_counted_numbers(header):
    rows = "".join(f"{row},{row}.5,0.{row}1,{row % 2}\n" for row in range(12))
    assert read_text(f"{header}\n{rows}").lines[0] == 2


def test_the_header_that_pandas_gives_an_array():
    rows = "".join(f"{row}.5,0.{row}1,{row % 2}\n" for row in range(12))
    assert len(read_text("0,1,2\n" + rows)) == 12


def test_categories_that_are_mostly_digits_lose_no_row():
    rows = [f"low,{doors},{seats},ok" for doors in ("5more", 2, 3, 4) for seats in ("more", 2, 4, 6)] * 3
    assert len(read_text("\n".join(rows))) == 48


def test_a_class_may_share_the_name_of_its_column():
    assert names(read_text("시간,합격\n1,합격\n2,불합격\n3,합격")) == ["시간", "합격"]
    assert names(read_text("sky,play\n" + "sun,play\nrain,rest\n" * 3)) == ["sky", "play"]


def test_tab_separated_text_may_hold_a_lone_quote():
    assert contents(read_text('x\tsays\n1\t"hi\n2\tbye')) == [[1, 2], ['"hi', "bye"]]


def test_small_whole_numbers_are_data():
    assert len(read_text("0,1,2\n3,1,0\n2,2,1\n5,0,2\n")) == 4
    assert len(read_text("0,1\n1,0\n")) == 2


def test_a_table_of_words_has_a_header_only_if_its_first_row_never_recurs():
    rows = "sunny,hot,no\nrainy,hot,yes\nsunny,cool,yes\nrainy,cool,no\n"
    assert read_text(rows).options.header == 0
    assert names(read_text("outlook,heat,play\n" + rows)) == ["outlook", "heat", "play"]


def test_row_names_have_no_name_above_them():
    table = read_text('"x" "kind"\n"1" 2.5 "a b"\n"2" 3.5 "c"\n"3" 1.5 "c"\n')
    assert names(table) == ["column 1", "x", "kind"]
    assert contents(table)[1:] == [[2.5, 3.5, 1.5], ["a b", "c", "c"]]


def test_aligned_names_may_hold_spaces():
    table = read_text("sepal length   sepal width   kind\n5.1   3.5   a\n4.9   3.0   b\n")
    assert names(table) == ["sepal length", "sepal width", "kind"]


def test_names_are_unique_and_lose_the_formula_guard():
    table = read_text("x,x,'=y,'tis\n1,2,'+,5\n3,4,'-,6\n")
    assert names(table) == ["x", "x (2)", "=y", "'tis"]
    assert table.columns[2].categories == ("+", "-")


def test_quoted_values_hold_delimiters_quotes_and_line_breaks():
    table = read_text('name,x\n"Kim, ""Jo""",1\n"two\nlines",2\n5" disk,3\n')
    assert contents(table) == [['Kim, "Jo"', "two lines", '5" disk'], [1, 2, 3]]
    assert table.lines.tolist() == [2, 3, 5]


@pytest.mark.parametrize(
    ("text", "row"),
    [("3 2", [3, 2]), ("3,2", [3, 2]), ("0.5\t-1\t2", [0.5, -1, 2]), ("7.5", [7.5]), ("0, 1, 2", [0, 1, 2])],
)
def test_a_single_pasted_row(text, row):
    assert contents(read_text(text)) == [[value] for value in row]


def test_cells_are_kept_as_written():
    table = read_text("w,b\n" + "0.10,-0.200\n" * 3000)
    assert table.written == (("0.10", "-0.200"),) * 3000
    assert table.head(1) == (("0.10", "-0.200"),)


def test_options_override_guesses():
    assert contents(read_text("10~20\n1~2\n3~4", ReadOptions(delimiter="~", header=1))) == [[1, 3], [2, 4]]
    assert len(read_text("a,b\nc,d\ne,f", ReadOptions(header=0))) == 3
    assert ReadOptions(delimiter="Tab").delimiter == "\t"


def test_a_short_row_is_reported():
    table = read_text(CLEAN.replace("72,yes", "72"))
    assert table.columns[2].missing.tolist() == [False, True, False, False, False]
    assert "line 3" in table.notes[-1]


def test_a_short_aligned_row_is_dropped_since_its_gap_has_no_place():
    table = read_text(CLEAN.replace("72,", "").replace(",", " "))
    assert table.lines.tolist() == [2, 4, 5, 6]
    assert "line 3" in table.notes[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1250", "1,250"), "Line 4 has 4 cells.*--delimiter"),
        (CLEAN.replace("72,yes", '72,"yes'), "quote opens on line 3"),
        (CLEAN.replace("72,yes", '72,"yes').replace("81,yes", '81,"yes'), "quote opens on line 3"),
        (CLEAN + "\nage,size,kind\n7,8,no\n", "Line 8 seems to begin a second table.*--header 8"),
        ("a,b,y\n1,5,2,5,0\n3,5,4,5,1\n", "Line 1 has fewer names.*--header"),
        (HEADER, "no rows.*--header 0"),
        (" \n\n", "empty"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


@pytest.mark.parametrize("options", [{"decimal": ";"}, {"delimiter": "ab"}, {"header": -1}, {"header": 99}])
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        read_text(CLEAN, ReadOptions(**options))
