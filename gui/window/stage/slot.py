"""One card of the stage: a line of buttons, and a view that scrolls if it has too little room."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QToolButton, QToolTip, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import View
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.spare import Spare, show_what_fits
from neuronscope.gui.widgets.toolbar import Toolbar
from neuronscope.gui.window.view_table import TABS

SMALLEST = 250, 120
ROOM_FOR_ALL = 450
ICON = 16


class Room(QScrollArea):
    """Gives its view all the room there is, and never less than the view needs."""

    fitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.left_out: list[Spare] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return super().viewportEvent(event)

    def fit(self) -> None:
        """Qt's own fitting gives a view with wrapped text the height that it prefers, not that it needs."""
        view = self.widget()
        if view is None or (layout := view.layout()) is None:
            return
        room, bar = self.maximumViewportSize(), self.verticalScrollBar().sizeHint().width()
        self.left_out = show_what_fits(view, room.height())
        least = layout.totalMinimumSize()

        def height_at(width: int) -> int:
            return max(least.height(), layout.minimumHeightForWidth(max(width, least.width())))

        width = room.width() - bar * (height_at(room.width()) > room.height())
        height = room.height() - bar * (least.width() > width)
        view.resize(max(width, least.width()), max(height, height_at(width)))
        self.fitted.emit()


class Slot(QFrame):
    chosen = Signal(str)
    picker_wanted = Signal()
    fill_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumSize(*map(theme.px, SMALLEST))
        self.key = ""
        self.view: View | None = None
        self.tabs = controls.Choices(self)
        self.tabs.chosen.connect(self.chosen)
        self._offered: list[str] = []
        self._tab_bar: Toolbar | None = None
        self.title = self._picker_button()
        self.more = self._picker_button()
        self.more.setCheckable(True)
        self.more.clicked.connect(self.more.toggle)  # only the view on show decides whether it is down
        self.fill = controls.icon_button("fill", _("Fill the window, or return"), self.fill_wanted.emit, ICON)
        self.room = Room()
        self.notes = controls.icon_button("notes", _("What there is no room for"), self._show_notes, ICON)
        self.notes.setIcon(icons.icon("notes", theme.colours.muted))
        self.notes.hide()
        self.room.fitted.connect(self._offer_notes)
        self._middle = controls.row()
        buttons = self.more, self.notes, self.fill
        header = controls.row(self.title, controls.Grows(self._middle), controls.SLACK, *buttons, gap=0)
        self.setLayout(controls.column(header, self.room, gap=3, margins=(8, 6, 6, 6)))
        self.show_filling(False)

    def _picker_button(self) -> QToolButton:
        button = controls.tool_button(
            "", icon=icons.icon("unfolded", theme.colours.muted), role="tab", hint=_("Choose a view")
        )
        button.setIconSize(QSize(theme.px(ICON), theme.px(ICON)))
        button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        button.setProperty("opens", True)
        button.clicked.connect(self.picker_wanted)
        return button

    def _offer_notes(self) -> None:
        self.notes.setVisible(any(spare.words for spare in self.room.left_out))
        self._name_more()

    def _name_more(self) -> None:
        """A bare “More” gives way before a tab does."""
        is_cramped = not self.notes.isHidden() and self.width() < theme.px(ROOM_FOR_ALL)
        has_text = self.more.isChecked() or (self.more.text() and not is_cramped)
        styles = Qt.ToolButtonStyle
        self.more.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if has_text else styles.ToolButtonIconOnly
        )

    def _show_notes(self) -> None:
        words = [spare.words for spare in self.room.left_out]
        text = " ".join(filter(None, [*words, _("Fill the window to see the whole view.")]))
        QToolTip.showText(
            self.notes.mapToGlobal(self.notes.rect().bottomLeft()), controls.tip(text), self.notes
        )

    def show_filling(self, fills: bool) -> None:
        self.fill.setIcon(icons.icon("unfill") if fills else icons.icon("fill", theme.colours.muted))

    def release(self, keeper: QWidget) -> None:
        if self.view:
            self.view.hide()
            self.room.takeWidget()
            for part in filter(None, (self.view, self.view.toolbar)):
                part.setParent(keeper)
        self.key, self.view = "", None

    def hold(self, key: str, view: View) -> None:
        self.key, self.view = key, view
        self.setAccessibleName(_(TABS[key].title))
        if view.toolbar:
            self._middle.addWidget(view.toolbar)
            view.toolbar.show()
        view.resize(self.room.maximumViewportSize())
        self.room.setWidget(view)
        view.setAutoFillBackground(False)
        view.show()
        self.room.fit()

    def show_header(self, offered: list[str]) -> None:
        """`offered` are a click away, as tabs. A view's own tools take their place, and the title's."""
        has_tools = bool(self.view and self.view.toolbar)
        has_tabs = bool(offered) and not has_tools
        if has_tabs and offered != self._offered:
            self._build_tabs(offered)
        if self._tab_bar:
            self._tab_bar.setVisible(has_tabs)
        self.tabs.show_choice(self.key)
        self.title.setText(self.accessibleName())
        self.title.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.title.setVisible(not has_tabs and not has_tools)
        self.more.setText("" if has_tools else _("More") if self.key in offered else self.accessibleName())
        self.more.setChecked(has_tabs and self.key not in offered)
        self._name_more()
        self.more.setVisible(has_tabs or has_tools)

    def _build_tabs(self, offered: list[str]) -> None:
        if self._tab_bar:
            self._tab_bar.hide()
            self._tab_bar.deleteLater()
        self._offered = offered
        self.tabs.by_key.clear()
        buttons = [
            self.tabs.add(key, controls.tool_button(_(TABS[key].title), role="tab")) for key in offered
        ]
        self._tab_bar = Toolbar(*buttons, controls.STRETCH, spare=buttons[::-1], has_menu=False)
        self._middle.addWidget(self._tab_bar)
