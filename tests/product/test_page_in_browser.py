"""The web page in Chromium, under real clicks and keys."""

import io
import json
import os
import platform
import shutil
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image, ImageColor
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.export.page.subject import Page, Panel, SourceLine
from neuronscope.engine.export.page.writing import as_frame, as_html
from neuronscope.engine.looks import DARK, LIGHT
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.notation import MARK, number
from neuronscope.engine.runs.experiment import Experiment, opening_example
from neuronscope.engine.runs.messages import position
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.pages import page_of
from tests.helpers import builtin
from tests.pages import units, unpacked

FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking
disable-component-update disable-sync"""
DESKTOP, PHONE = (1280, 720), (360, 740)


class Reader:
    def __init__(self, driver, path):
        self.driver, self._path = driver, path

    def __getitem__(self, name):
        return self.driver.find_element("id", name)

    def open(self, html, size=DESKTOP, theme="light", *, waits=True):
        command, (width, height) = self.driver.execute_cdp_cmd, size
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": size == PHONE}
        command("Emulation.setDeviceMetricsOverride", metrics)
        command(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": theme}]}
        )
        self._path.write_text(html, "utf-8")
        self.driver.get(self._path.as_uri())
        if waits:
            self.wait_until_ready()

    def wait_until_ready(self):
        self.wait(lambda: self.driver.find_elements("css selector", "body.ready"))

    def wait(self, condition):
        WebDriverWait(self.driver, 30, 0.02).until(lambda _driver: condition())

    def press(self, *keys):
        ActionChains(self.driver, 0).send_keys(*keys).perform()

    def click_along(self, name, share):
        element = self[name]
        offset = round((share - 0.5) * element.size["width"])
        ActionChains(self.driver, 0).move_to_element_with_offset(element, offset, 0).click().perform()

    def tab(self, title):
        self.driver.find_element("xpath", f"//button[text()='{title}']").click()

    @property
    def step(self):
        text = self["position"].text
        return 0 if text.startswith("Before") else int(text.split()[-1].replace(",", ""))

    def colours_at(self, places):
        """On the screen, at these units of the plane."""
        area = self.driver.execute_script("return player.painters.plane.area")
        image = np.array(Image.open(io.BytesIO(self["plane"].screenshot_as_png)).convert("RGB"), int)
        across, up = (places / 2000).T
        rows, columns = area["top"] + (1 - up) * area["height"], area["left"] + across * area["width"]
        return image[rows.astype(int), columns.astype(int)]


@pytest.fixture(scope="module")
def driver():
    browser, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and chromedriver):
        with suppress(OSError):
            assert platform.freedesktop_os_release()["ID"] != "debian", "scripts/test.sh installs Chromium"
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS.split() + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as started:
        yield started


@pytest.fixture
def reader(driver, tmp_path):
    """Whatever a test does, the page logs no error, and asks for nothing but its own file."""
    driver.get_log("performance")
    yield Reader(driver, tmp_path / "page.html")
    driver.switch_to.default_content()
    assert driver.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
    asked = {
        each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"
    }
    assert {url for url in asked if not url.startswith("data:")} == {(tmp_path / "page.html").as_uri()}


def squeezed(text):
    return "".join(text.split())


def assert_shows(reader, run, step):
    moment = run.at(step)
    assert reader["position"].text == position(run.learner, step)
    assert reader["score"].text == f"{moment.train.headline()} · loss {number(moment.train.loss)}"
    explanation, expected = moment.shown.explain(), ""
    for section in explanation.sections:
        expected += section.title
        for left, body, result, remark in section.rows:
            expected += MARK.sub(lambda mark: mark[2] + (mark[3] or ""), left + body + remark + result)
    assert squeezed(reader["arithmetic"].get_property("textContent")) == squeezed(expected)
    assert reader["summary"].text.endswith(explanation.summary)


def test_buttons_keys_and_scrubbing_show_the_engines_numbers(reader):
    run = Run(opening_example())
    reader.open(as_html(Page(run)))
    assert_shows(reader, run, 0)
    for button, step in [
        ("step", 1),
        ("epoch", 20),
        ("step-back", 19),
        ("end", 160),
        ("epoch-back", 140),
        ("reset", 0),
    ]:
        reader[button].click()
        assert_shows(reader, run, step)
    for keys, step in [
        (Keys.RIGHT * 3, 3),
        (Keys.LEFT, 2),
        (Keys.END, 160),
        (Keys.RIGHT, 160),
        (Keys.HOME, 0),
    ]:
        reader.press(keys)
        assert reader.step == step
    ActionChains(reader.driver, 0).key_down(Keys.SHIFT).send_keys(Keys.RIGHT).key_up(Keys.SHIFT).perform()
    assert reader.step == 20
    reader.click_along("timeline", 0.5)
    assert_shows(reader, run, 80)
    reader.press(Keys.RIGHT)
    assert reader.step == 81
    reader.click_along("chart", 0.9)
    assert 135 < reader.step < 155
    assert_shows(reader, run, reader.step)


def test_it_plays_pauses_and_stops_at_the_end(reader):
    run = Run(builtin("and"))
    reader.open(as_html(Page(run)))
    reader["step"].click()
    reader.press("[[", Keys.SPACE)  # slower; and Space is no second click of that button
    assert reader["play"].text == "Pause"
    reader.wait(lambda: reader.step > 1)
    reader["play"].click()
    assert reader["play"].text == "Play"
    Select(reader["speed"]).select_by_value("50")
    reader["play"].click()
    reader.wait(lambda: reader["play"].text == "Play")
    assert_shows(reader, run, run.end)
    assert reader["sentence"].text.startswith("Converged")


def test_tab_reaches_the_buttons(reader):
    reader.open(as_html(Page(Run(builtin("and")))))
    reader.press(Keys.TAB * 6, Keys.SPACE, Keys.ENTER)
    assert (reader.driver.switch_to.active_element.accessible_name, reader.step) == ("Step", 2)


@pytest.mark.parametrize(
    ("model", "size", "theme"), [("logistic", DESKTOP, "dark"), ("tree", PHONE, "light")]
)
def test_the_planes_pixels_are_the_models_answers(reader, model, size, theme):
    run = Run(builtin("moons", model=model, steps=12, order="shuffled"))
    html, colours = as_html(Page(run)), {"light": LIGHT, "dark": DARK}[theme]
    reader.open(html, size, theme)
    reader["end"].click()
    axes, fitted = unpacked(html)["planes"][0]["frames"][-1]["axes"], run.finish().model
    spots = np.random.default_rng(0).uniform(-3, 3, size=(600, 2))
    spots = spots[(np.abs(spots[:, 1]) > 2.1) & (fitted.respond(spots).confidence > 0.1)]
    card = np.array(ImageColor.getrgb(colours.card))
    red, _green, blue = (reader.colours_at(units(spots, axes)) - card).T
    assert len(spots) > 100
    assert np.mean((blue > red) == fitted.respond(spots).predicted) > 0.97
    data, fills = run.experiment.data, [ImageColor.getrgb(colours.of_class(place)) for place in (0, 1)]
    gaps = np.abs(reader.colours_at(units(data.X, axes)) - np.take(fills, data.y, axis=0)).max(axis=1)
    assert np.mean(gaps < 12) > 0.6  # the rest lie under other marks
    assert reader.driver.execute_script("return document.documentElement.scrollWidth") <= size[0]
    reader["theme"].click()
    other = ImageColor.getrgb((LIGHT if theme == "dark" else DARK).window)
    assert str(other)[1:-1] in reader.driver.find_element("tag name", "body").value_of_css_property(
        "background-color"
    )


def test_users_text_stays_text(reader):
    names = ["</script><b id=made>1", "<i id=made>$title", "[w_1] & \"'", "<!-- 점수 ${x}"]
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
    data = Dataset("</title><u id=made>", tuple(names[:2]), tuple(names[2:]), X, np.array([0, 0, 0, 1]))
    source = [SourceLine("1", name, "wrong" * (name == names[1])) for name in names]
    verdict = Panel(names[0], sentences=names, source=source)
    reader.open(as_html(Page(Run(Experiment(data, Settings(model="tree"))), verdict=verdict)))
    assert not reader.driver.find_elements("id", "made")
    assert reader.driver.title == f"{data.name} · Decision tree"
    assert all(name in reader["plane-legend"].text for name in names[2:])
    assert any(name in reader["summary"].text for name in names[:2])
    assert reader["source"].text.split("\n") == names
    assert reader["source"].find_element("class name", "wrong").text == names[1]


def test_a_comparison_has_its_table_and_curves(reader):
    live = builtin("and", model="logistic", epochs=2)
    reader.open(as_html(page_of(Run(live), {0: Run(live.with_settings(rate=2))})))
    reader.tab("Compare")
    assert "Rate 0.1 2" in reader["comparison"].text.replace(number(live.settings.rate), "0.1", 1)
    assert not reader["arithmetic"].is_displayed()
    reader.tab("Accuracy")
    assert "A Rate 2" in reader["chart-legend"].text


def test_frames_in_a_notebook_keep_to_their_own_keys(reader):
    runs, driver = [Run(builtin("and")), Run(builtin("or", model="adaline", steps=9))], reader.driver
    frames = "".join(as_frame(Page(run)) for run in runs)
    listener = "<script>keys = []; onkeydown = (event) => keys.push(event.key)</script>"
    reader.open(
        f'<!doctype html><meta charset="utf-8"><input id="cell" autofocus>{listener}{frames}',
        (900, 1400),
        waits=False,
    )

    def enter(place):
        driver.switch_to.default_content()
        driver.switch_to.frame(place)
        reader.wait_until_ready()

    enter(0), enter(1), driver.switch_to.default_content()
    reader.press("a b", Keys.RIGHT)
    assert reader["cell"].get_property("value") == "a b"
    enter(1)
    reader["step"].click()
    reader.press(Keys.RIGHT, Keys.ESCAPE)
    assert_shows(reader, runs[1], 2)
    driver.switch_to.default_content()
    reader.wait(lambda: driver.switch_to.active_element.tag_name != "iframe")
    reader.press("c")
    assert driver.execute_script("return keys") == ["a", " ", "b", "ArrowRight", "c"]
    enter(0)
    assert_shows(reader, runs[0], 0)
