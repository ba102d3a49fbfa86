import io
import time
import unicodedata
import zipfile

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.homework import collecting
from neuronscope.engine.teaching.homework.collecting import collect, is_collection


def zipped(members, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", packing) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def found_in(tmp_path, content):
    (path := tmp_path / "class.zip").write_bytes(content)
    return list(collect(path))


@pytest.mark.parametrize(
    ("path", "sender", "is_late"),
    [
        ("김 하늘_4021_assignsubmission_file_/2024001-김하늘.nswork", "김 하늘 (4021)", False),
        ("Week 3/Ada O'Neil_77_assignsubmission_file/log.txt", "Ada O'Neil (77)", False),
        ("Ada Kim_77_assignsubmission_file_log.txt", "Ada Kim (77)", False),
        ("kimada_3409_208490284_1-Ada-2.nswork", "kimada (3409)", False),
        ("김하늘_LATE_3409_208490284_log.txt", "김하늘 (3409)", True),
        ("2024001_log_1.txt", "", False),
    ],
)
def test_it_knows_whose_a_file_is(tmp_path, path, sender, is_late):
    (found,) = found_in(tmp_path, zipped({path: "1", "__MACOSX/._a": "", "a/.DS_Store": "", "a/": ""}))
    assert (found.path, found.content, found.sender, bool(found.notes)) == (path, b"1", sender, is_late)
    assert is_collection(tmp_path / "class.zip") == bool(sender)


@pytest.mark.parametrize("name", ["김하늘".encode("cp949"), unicodedata.normalize("NFD", "김하늘").encode()])
def test_korean_names_as_windows_and_macos_pack_them(tmp_path, name):
    stand_in = "Q" * len(name)
    content = zipped({f"dir\\{stand_in}.txt": "1", "lee.txt": "2"}).replace(stand_in.encode(), name)
    assert [each.path for each in found_in(tmp_path, content)] == ["dir/김하늘.txt", "lee.txt"]


def test_a_bad_member_is_a_row_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "MOST_BYTES", 5000)
    members = {
        "../../a": "out",
        "/b": "absolute",
        "c": "0" * 5001,
        "d.zip": zipped({"own": "kept"}),
        "e.zip": zipped({"1": "0" * 3000, "2": "0" * 3000}),
        "f.zip": zipped({"own": "1"}, zipfile.ZIP_BZIP2),
        "g.zip": "no zip",
        "h": "to be spoilt",
        "i": "last",
    }
    found = found_in(tmp_path, zipped(members, zipfile.ZIP_STORED).replace(b"to be", b"to ha"))
    assert len(found) == len(members)
    assert [each.content for each in found if not each.fault] == [b"out", b"absolute", b"kept", b"last"]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_FILES", "2 files"), ("MOST_UNPACKED", "unpack to more")]
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(collecting, limit, 2)
    with pytest.raises(InputError, match=message):
        found_in(tmp_path, zipped(dict.fromkeys("abc", "1")))


def test_zips_within_the_zip_count_towards_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "MOST_UNPACKED", 9000)
    with pytest.raises(InputError, match="unpack to more"):
        found_in(tmp_path, zipped({f"{name}.zip": zipped({"own": "0" * 4000}) for name in "abc"}))


def test_a_cut_off_zip_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="no files"):
        list(collect(tmp_path))
    with pytest.raises(InputError, match="cut off"):
        found_in(tmp_path, zipped({"a": "1"})[:-30])


def test_a_very_long_name_is_looked_through_once(tmp_path):
    (found,) = found_in(tmp_path, zipped({"_" * 65_000: b"1"}))
    started = time.process_time()
    assert found.sender == "" and time.process_time() - started < 0.5
