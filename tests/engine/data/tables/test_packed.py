import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from neuronscope.engine.data.tables import ReadOptions, guess_roles, limits, read_table, to_dataset
from neuronscope.engine.errors import InputError

X = np.array([[1, 2], [1.5, 3.5], [2, 1], [6, 2.5], [7, 1.5], [6.5, 3]])
Y = np.array([0, 0, 0, 1, 1, 1])
WORDS = np.array(["no", "yes"])[Y]
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": Y})
CSV = FRAME.to_csv(index=False).encode()


def written(write, *arguments, **keywords):
    file = io.BytesIO()
    write(file, *arguments, **keywords)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(tmp_path / "data", ReadOptions(**options))
        return to_dataset(table, guess_roles(table))

    return read


FORMS = {
    **{
        orient: FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json in a fence": f"```json\n// points\n{FRAME.to_json(orient='records')}\n```\n",
    "a list in a fence": f"```python\n# points\n{np.column_stack([X, Y]).tolist()}\n```\n",
    "json arrays": f'{{"y": {Y.tolist()}, "X": {X.tolist()}}}',
    "json lists": str(FRAME.to_dict("list")).replace("'", '"'),
    "npy": written(np.save, np.column_stack([X, Y])),
    "npy of records": written(np.save, FRAME.to_records(index=False)),
    "npz unnamed": written(np.savez_compressed, WORDS, X),
    "npz with a test set": written(np.savez, x_test=X + 1, y_test=1 - Y, x_train=X, y_train=Y),
    "npz one-hot": written(np.savez, X=X, Y=np.eye(2)[Y]),
    "mat by column": written(savemat, {"X": X.T, "y": Y, "note": "hello"}, do_compression=True),
    "mat sparse": written(savemat, {"X": csc_matrix(X), "y": Y}),
    "mat cells": written(savemat, {"meas": X, "species": WORDS.astype(object)}),
    "zip from a Mac": zipped(
        {"d/": "", "d/t.csv": CSV, "__MACOSX/d/._t.csv": bytes(999), "README": "Hi " * 99}
    ),
    "gzip in zip": zipped({"t.csv.gz": gzip.compress(CSV)}),
    "repr": repr(np.column_stack([X, Y]).astype(np.float32)),
    "tuples": "data = " + str([(tuple(x), y) for x, y in zip(X.tolist(), WORDS.tolist(), strict=True)]),
    "NumPy's scalars": str([[*x, y] for x, y in zip(X, Y, strict=True)]),
    "a list on each line": "\n".join(map(str, np.column_stack([X, Y]).tolist())),
    "wrapped rows": np.array2string(np.column_stack([X, Y]), max_line_width=10),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(read, form):
    data = read(FORMS[form]).dataset
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_what_is_not_read_is_named(read):
    assert "Not read from the file: x_test, y_test." in read(FORMS["npz with a test set"]).notes
    both = zipped({"test.csv": CSV + b"9,9,1\n", "train.csv": CSV})
    assert read(both).notes[0].startswith("“train.csv” is read")
    assert len(read(both, sheet="test.csv").dataset) == 7


REFUSED = {
    "Python objects": written(np.savez, X=X.astype(object), y=Y),
    "“X” has 6 rows, but “y” has 5": written(np.savez, X=X, y=Y[:5]),
    "cut off": gzip.compress(CSV)[:-12],
    "unusual": zipped({"t.csv": CSV}, zipfile.ZIP_BZIP2),
    "not text": gzip.compress(gzip.compress(gzip.compress(CSV))),
    "-v7": b"MATLAB 7.3 MAT-file".ljust(200),
    "weights": '{"format": "neuronscope-weights", "model": "svm", "classes": ["0", "1"]}',
    "“...”": str(np.ones((900, 3))),
    "more follows it": f"X = {X.tolist()}\ny = {Y.tolist()}",
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_nothing_unpacks_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    zeros = np.zeros((2**16, 3))
    for bomb in (
        gzip.compress(zeros.tobytes()),
        zipped({"t.csv": zeros.tobytes()}),
        written(np.savez_compressed, X=zeros),
        written(savemat, {"X": zeros}, do_compression=True),
    ):
        with pytest.raises(InputError, match="limit of 1 MB"):
            read(bomb)
    with pytest.raises(InputError, match="56,000,000 cells"):
        read(written(savemat, {"X": csc_matrix((10**6, 1000))}))


def test_a_mat_file_that_crashes_scipy_is_only_refused(read):
    # The type of the first matrix's numbers becomes one that does not exist.
    doubles = b"\x09\0\0\0\x60\0\0\0"
    with pytest.raises(InputError, match="MATLAB file is damaged"):
        read(written(savemat, {"X": X, "y": Y}).replace(doubles, b"\x09\x70" + doubles[2:]))


@pytest.mark.parametrize("form", [form for form in FORMS if not form.startswith("mat")])
def test_a_file_that_is_cut_anywhere_gives_a_message_or_fewer_rows(read, form):
    content = FORMS[form]
    for end in random.Random(0).sample(range(len(content)), 12):
        with suppress(InputError):
            assert len(read(content[:end]).dataset) <= len(Y)


@pytest.mark.parametrize("packer", [bz2, lzma])
def test_other_compressed_streams(packer, tmp_path):
    (tmp_path / "packed").write_bytes(packer.compress(CSV))
    table = read_table(tmp_path / "packed", ReadOptions())
    assert to_dataset(table, guess_roles(table)).dataset.X.tolist() == X.tolist()


def test_a_tar_file_is_to_be_unpacked_first(tmp_path):
    (tmp_path / "rows.csv").write_bytes(CSV)
    with tarfile.open(tmp_path / "rows.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "rows.csv", "rows.csv")
    with pytest.raises(InputError, match="Unpack it"):
        read_table(tmp_path / "rows.tar.gz", ReadOptions())
