import gzip
import struct
import zipfile

import numpy as np
import pytest

from neuronscope.engine.analysis.suggestions import are_many_pictures, suggest
from neuronscope.engine.data import tables
from neuronscope.engine.data.tables.held_out import with_test_rows
from neuronscope.engine.errors import InputError
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment

PIXELS = np.random.default_rng(0).integers(0, 256, (36, 8, 8), np.uint8)
LABELS = np.arange(36, dtype=np.uint8) % 3
IMAGES, OWN_LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


def idx(array, kind=0x08):
    return struct.pack(f">HBB{array.ndim}I", 0, kind, array.ndim, *array.shape) + array.tobytes()


FILES = {
    IMAGES: idx(PIXELS[:30]),
    OWN_LABELS: idx(LABELS[:30]),
    "t10k-images-idx3-ubyte": idx(PIXELS[30:]),
    "t10k-labels-idx1-ubyte": idx(LABELS[30:]),
}


def written(folder, files):
    for name, content in files.items():
        if content is not None:
            (folder / name).write_bytes(content)
    return folder


def opened(path):
    table = tables.read_table(path)
    return tables.to_dataset(table, tables.guess_roles(table)).dataset


def assert_whole(data):
    assert data.X.tolist() == PIXELS.reshape(36, 64).tolist()
    assert (data.classes, data.y.tolist()) == (("0", "1", "2"), LABELS.tolist())
    assert data.is_test.tolist() == [False] * 30 + [True] * 6


@pytest.mark.parametrize("first", [IMAGES, OWN_LABELS])
@pytest.mark.parametrize(
    "rename",
    [str, lambda name: name.replace("-idx", ".idx"), lambda name: "emnist-" + name.replace("t10k", "test")],
)
def test_either_file_brings_the_other_three(tmp_path, first, rename):
    assert_whole(opened(written(tmp_path, {rename(name): FILES[name] for name in FILES}) / rename(first)))


def test_some_may_be_gzipped_and_labels_wider_than_a_byte(tmp_path):
    files = {f"{name}.gz": gzip.compress(FILES[name]) for name in FILES if name != OWN_LABELS}
    written(tmp_path, files | {OWN_LABELS: idx(LABELS[:30].astype(">i4"), 0x0C)})
    assert_whole(opened(tmp_path / f"{IMAGES}.gz"))


def test_a_zip_of_them_and_an_npz_of_their_arrays_give_the_same(tmp_path):
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        for name, content in FILES.items():
            archive.writestr(f"raw/{name}", content)
    np.savez(
        tmp_path / "a.npz", x_test=PIXELS[30:], x_train=PIXELS[:30], y_train=LABELS[:30], y_test=LABELS[30:]
    )
    assert_whole(opened(tmp_path / "archive.zip"))
    assert_whole(opened(tmp_path / "a.npz"))


def test_the_test_pair_can_be_named(tmp_path):
    np.savez(written(tmp_path, FILES) / "own.npz", X=PIXELS[:30], y=LABELS[:30])
    for name in (IMAGES, "own.npz"):
        test = tables.read_table(tmp_path / "t10k-images-idx3-ubyte")
        assert_whole(with_test_rows(opened(tmp_path / name), test, range(64))[0])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({OWN_LABELS: None}, f"Put “{OWN_LABELS}” beside it"),
        ({OWN_LABELS: idx(LABELS[:29])}, "has 30 pictures, but .* has 29 labels"),
        ({OWN_LABELS: FILES[IMAGES]}, "should hold labels"),
        ({OWN_LABELS: b"<html>Not found"}, "is not an IDX file"),
        ({OWN_LABELS: gzip.compress(FILES[OWN_LABELS])[:-9]}, f"{OWN_LABELS}”: The file is cut off"),
        ({IMAGES: FILES[IMAGES][:-5]}, "has 1,931 bytes, but should have 1,936"),
        ({IMAGES: FILES[IMAGES][:6]}, "cut off"),
        ({IMAGES: idx(PIXELS[:0])}, "no rows"),
        ({IMAGES: FILES[OWN_LABELS]}, "holds only labels"),
        ({"t10k-images-idx3-ubyte": idx(PIXELS[30:, :7])}, "are 8 × 8, but .* are 7 × 8"),
        ({"t10k-labels-idx1-ubyte": None}, "Put “t10k-labels-idx1-ubyte” beside it"),
    ],
)
def test_a_missing_short_or_mismatched_file_is_named(tmp_path, changes, words):
    with pytest.raises(InputError, match=words):
        tables.read_table(written(tmp_path, FILES | changes) / IMAGES)


def test_pixels_suggest_a_network_that_reads_them_from_0_to_1(tmp_path):
    data = opened(written(tmp_path, FILES) / IMAGES)
    plain = Experiment(data, Settings(model="network"))
    advised = plain.with_settings(**suggest(plain).changes)
    assert are_many_pictures(data) and advised.learner().sizes == (64, 128, 3)
    assert advised.problem.test.X.tolist() == (PIXELS[30:].reshape(6, 64) / 255).tolist()


@pytest.mark.parametrize(("odd", "is_small"), [(7, True), (0.5, False), (256, False), (np.nan, False)])
def test_many_pixels_are_saved_as_bytes_only_if_nothing_is_lost(tmp_path, odd, is_small):
    data = (
        opened(written(tmp_path, FILES) / IMAGES).with_rows(np.arange(9000) % 36).with_values(8999, [63], odd)
    )
    saving.save(saving.Saved(Experiment(data, Settings()), 0), path := tmp_path / "many.nscope")
    np.testing.assert_array_equal(saving.load(path).experiment.data.X, data.X)
    assert (path.stat().st_size < data.X.nbytes / 4) == is_small


@pytest.mark.parametrize("is_first", [True, False])
def test_a_corner_pixel_is_not_taken_for_the_label(is_first):
    pixels = PIXELS.reshape(36, 64).copy()
    pixels[:, [0, -1]] = np.isin(np.arange(36), (3, 20))[:, None]
    rows = np.column_stack([LABELS, pixels] if is_first else [pixels, LABELS])
    table = tables.read_text("\n".join(",".join(map(str, row)) for row in rows.tolist()))
    assert tables.guess_roles(table).label == (1 if is_first else 65)
