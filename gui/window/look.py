"""How the window should look, from the user's choices, the system's and its own size."""

from typing import Any, NamedTuple

from PySide6.QtCore import QLibraryInfo, QLocale, QSize, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from neuronscope.engine.i18n import SOURCE_LANGUAGE, environment_languages, first_known, set_language
from neuronscope.gui.widgets import theme

DESIGN_SIZE = 1280, 720
# Everything grows with the window: (times the design size, zoom).
ZOOMS = ((2.6, 2.4), (1.8, 1.65), (1.35, 1.25), (0.0, 1.0))
PRESENTING_ZOOM = 1.3


class Look(NamedTuple):
    dark: bool
    zoom: float
    presenting: bool
    language: str

    @classmethod
    def wanted(cls, app: QApplication, memory: dict[str, Any], size: QSize) -> "Look":
        chosen, presenting = memory.get("theme"), bool(memory.get("presenting"))
        dark = chosen == "dark" or (
            chosen != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        )
        times = min(size.width() / DESIGN_SIZE[0], size.height() / DESIGN_SIZE[1])
        zoom = (
            round(max(PRESENTING_ZOOM * times, 1), 1)
            if presenting
            else next(zoom for least, zoom in ZOOMS if times >= least)
        )
        language = first_known(
            str(memory.get("language")), *environment_languages(), *QLocale.system().uiLanguages()
        )
        return cls(dark, zoom, presenting, language)

    def apply(self, app: QApplication) -> None:
        set_language(self.language)
        for translator in app.findChildren(QTranslator):
            app.removeTranslator(translator)
            translator.deleteLater()
        if self.language != SOURCE_LANGUAGE:  # Qt's own words, in file dialogs and on standard buttons
            translator = QTranslator(app)
            if translator.load(
                f"qtbase_{self.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
            ):
                app.installTranslator(translator)
        theme.apply(app, dark=self.dark, scale=self.zoom, thick=self.presenting)
