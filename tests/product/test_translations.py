"""The catalogues, and the command line in Korean."""

import ast
import gettext
import os
import re
import unicodedata

import pytest

from neuronscope.engine import i18n
from scripts import translations
from tests.conftest import ROOT

KOREAN = os.environ | {"LANGUAGE": "ko", "PYTHONUTF8": "1", "COLUMNS": "80"}
HANGUL = re.compile("[가-힣]")
RUN_IT = "run: python -m scripts.translations"


@pytest.mark.parametrize("code", translations.TRANSLATED)
def test_every_message_is_translated_with_its_placeholders_and_marks(code):
    catalogue = translations.updated(code, translations.extracted())
    assert len(catalogue) > 1000
    assert list(translations.faults(catalogue)) == [], RUN_IT


@pytest.mark.parametrize("code", translations.TRANSLATED)
def test_the_compiled_catalogue_says_what_its_source_does(code):
    with translations.po_path(code).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message in list(translations.stored(code))[1:]:
        if message.pluralizable:
            assert compiled.ngettext(*message.id, 2) in message.string, RUN_IT
        else:
            assert compiled.gettext(message.id) == message.string, RUN_IT


@pytest.mark.parametrize(
    ("english", "translation", "fits"),
    [
        ("{a} of {b:,}", "{b:,}개 중 {a}개", True),
        ("{a} of {b:,}", "{b}개 중 {a}개", False),
        ("{a}", "{a", False),
        ("{} to {:g}", "{:g}~{}", False),
        ("[w_1] is 0", "w_1 = 0", False),
        ("Use --label.", "--레이블", False),
        ("&File", "파일(&F)", True),
        ("&File", "파일", False),
        ("bad: %(value)r", "%(value)s", False),
    ],
)
def test_a_translation_must_keep_what_the_program_reads(english, translation, fits):
    assert translations.fits(english, translation) == fits


def test_no_message_hides_from_extraction_in_an_f_string():
    for path in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.FormattedValue):
                assert not re.search(r"\b(N?_|ngettext)\(['\"]", ast.unparse(node.value)), path


def test_no_korean_particle_depends_on_a_placeholder():
    for message in list(translations.stored("ko"))[1:]:
        text = "".join(message.string)
        assert not re.search(
            r"\}”?(은|는|이|가|을|를|와|과|로|으로)(?![가-힣])|[은이을와]\([는가를과]\)", text
        ), text


def test_korean_has_one_word_for_a_bias_and_another_each_for_a_slope_and_a_gradient():
    for message in list(translations.stored("ko"))[1:]:
        english, text = "".join(message.id).lower(), "".join(message.string)
        assert not re.search(r"(?<!절편\()편향|그래디언트|동점|정답입니다", text), text
        assert "기울기" not in text or "slope" in english, text


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, "en"),
        ({"LANG": "ko_KR.UTF-8"}, "ko"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "ko_KR"}, "ko"),
        ({"LANG": "ko_KR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "ko_KR.UTF-8", "LANGUAGE": "en:ko"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:ko"}, "ko"),
    ],
)
def test_the_environment_chooses_the_language(monkeypatch, environment, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    i18n.set_language(None)
    chosen = i18n.language(), i18n._("Loss")
    i18n.set_language("en")
    assert chosen == (expected, {"en": "Loss", "ko": "손실"}[expected])


@pytest.mark.parametrize("command", [[], ["train"], ["check"], ["worksheet"]])
def test_help_is_korean_and_fits_the_terminal(neuronscope, command):
    text = neuronscope(*command, "--help", env=KOREAN).stdout
    assert text.startswith("사용법: neuronscope")
    assert not re.search(r"\b(the|of|show|default|options|arguments|examples)\b|\0", text)
    for line in filter(HANGUL.search, text.splitlines()):
        assert sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line) <= 80


def test_help_survives_a_console_without_hangul(neuronscope):
    assert neuronscope("--help", env=KOREAN | {"PYTHONIOENCODING": "ascii"}).returncode == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "and --x",
        "and --tie x",
        "and --rate",
        "and --rate 0",
        "and --json=1",
        "and --steps 1 --epochs 1",
        "and --header 1",
        ".",
    ],
)
def test_errors_are_korean(neuronscope, arguments):
    done = neuronscope("train", *arguments.split(), env=KOREAN)
    assert done.returncode == 2
    assert HANGUL.search(done.stderr)
    assert not re.search(r"\b(argument|arguments|invalid|expected|directory|must)\b", done.stderr)


@pytest.mark.parametrize(
    "options",
    [
        "--classes a,rest --batch 2 --export w.py --code code.py",
        "--model network --order shuffled --export w.csv --code code.ipynb",
        "--model tree --export w.json --code code.py",
    ],
)
def test_what_machines_read_is_the_same_in_every_language(neuronscope, tmp_path, options):
    (tmp_path / "data.csv").write_text("1,2,a\n2,1,b\n3,5,c\n4,1,a\n5,3,b\n6,2,c\n")
    results = []
    for environment in (None, KOREAN):
        arguments = f"train data.csv --steps 6 --json --trace trace.csv {options}"
        done = neuronscope(*arguments.split(), env=environment)
        assert done.returncode == 0, done.stderr
        results.append({path.name: path.read_bytes() for path in tmp_path.iterdir()} | {"": done.stdout})
    assert HANGUL.search(done.stderr)
    assert len(results[0]) == 5
    assert results[0] == results[1]
