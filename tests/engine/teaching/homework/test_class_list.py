import openpyxl
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.homework.class_list import read_class_list

CLASS = [("김하늘", "2024001"), ("Ada Lee", "0024002")]


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_class_list(path)


@pytest.mark.parametrize(
    "text",
    [
        "name,id\n김하늘,2024001\nAda Lee,0024002\n",
        "김하늘,2024001\nAda Lee,0024002",
        "2024001 김하늘\n0024002 Ada Lee\n",
        "1\t컴공\t2024001\t김하늘\n2\t컴공\t0024002\tAda Lee\n",
        "기계학습 출석부,,,\n,,,\n순번,학과,학 번,성 명\n1,컴공,2024001,김하늘\n2,수학,0024002,Ada Lee\n",
        "Nom;Matricule\n김하늘;2024001.0\nAda  Lee;'0024002\n김하늘;2024001\n",
        "First name,Last name,ID number,Email address\n하늘,김,2024001,a@b.c\nAda,Lee,0024002,d@e.f\n",
        "Student,ID,SIS User ID,Section\n    Points Possible,,,\n김하늘,5,2024001,A\nAda Lee,6,0024002,A\n"
        '"Student, Test",7,,A\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949"])
def test_it_reads_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == CLASS


def test_a_workbook_a_list_of_ids_and_one_student(tmp_path):
    book = openpyxl.Workbook()
    for row in (["학번", "이름"], [2024001, "김하늘"], ["0024002", "Ada Lee"]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_class_list(tmp_path / "class.xlsx") == CLASS
    assert read(tmp_path, "id\n2024001\n0024002\n") == [("", "2024001"), ("", "0024002")]
    assert read(tmp_path, "name,id\n김하늘,2024001\n") == CLASS[:1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id\nKim,1\nLee,01\n", "line 3 ▸ “Lee” has the same id as “Kim”"),
        ("name,id\nKim,1\nLee,\n", "line 3 ▸ “Lee” has no id"),
        ("name,id\nKim,2.02401E+11\nLee,2.02402E+11\n", "rounded the id"),
        ("name,town\nKim,Seoul\nLee,Busan\n", "No column holds"),
    ],
)
def test_a_list_that_cannot_be_used_says_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_long_cells_and_a_spreadsheets_empty_columns_do_no_harm(tmp_path):
    text = f"id,name,note{',' * 16_000}\n" + "".join(
        f"{1000 + n},Kim,{'9?' * 9999 * (n < 1)}\n" for n in range(2000)
    )
    assert [number for _name, number in read(tmp_path, text)] == [str(1000 + n) for n in range(2000)]


def test_no_student_is_dropped_after_a_blank_line_at_the_limit(tmp_path):
    with pytest.raises(InputError, match="up to 5,000 rows"):
        read(tmp_path, "id,name\n" + "".join(f"{1000 + n},Kim\n\n" for n in range(2600)))
