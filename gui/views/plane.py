"""The data plane with its tools, its choice of view, and what it must say about the data."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton

from neuronscope.engine.analysis.fit_projection import projection_of
from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.looks import FEW_CLASSES
from neuronscope.engine.notation import as_shown, class_title, feature_title
from neuronscope.gui.plots.editable_plane import EditablePlane
from neuronscope.gui.plots.markers import class_icon
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.controls import STRETCH
from neuronscope.gui.widgets.fit_tools import FitTools, shown_target
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.toolbar import Toolbar

NARROWEST_CLASS = 20
WIDTH_FOR_NAMES = 440
LEAST_HEIGHT, ROOM_FOR_CHOICE, ROOM_FOR_CAPTION = 130, 200, 300
TOOLS = {
    "brush": N_("Brush: drag to spray points"),
    "move": N_("Move: drag a point, or drag the plane. The wheel zooms."),
    "erase": N_("Erase: click or drag over points"),
    "flip": N_("Flip: click a point to change its class"),
}


class PlaneView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown = (0, 1)  # the two features of a slice
        self._tool = ""  # until one is chosen
        self._fitted: object = None
        self._points: object = None
        self._offered: object = None  # what the tools depend on
        self._follows_data = True  # until the user pans, zooms or edits
        self._source: object = None
        self._named_for: object = None
        self.plane = EditablePlane(self.document, self._projection(), self.memory)
        self.plane.navigated.connect(self._stop_following)
        self.plane.faithfulness_changed.connect(self._show_caption)
        self._caption = controls.caption()
        self._notes: list[str] = []
        self._class_list = controls.Picker(_("Class to add"))  # for more classes than buttons have room for
        self._class_list.setMinimumContentsLength(10)
        self._class_list.picked.connect(self.choose_class)
        self._class_buttons: list[QToolButton] = []
        self._class_row = controls.row(gap=2)
        self.new_class = controls.tool_button(
            "",
            self._add_class,
            icon=icons.icon("new-class", theme.colours.muted),
            hint=_("New class: up to ten can be painted"),
        )
        self._awaited_class = 0  # a new class, to be chosen once its run is ready
        self.fit_tools = FitTools(self, self.document, self.memory)
        self.fit_tools.add.clicked.connect(lambda: self.choose_tool("add"))
        self.fit_tools.valued.connect(self._choose_value)
        self.tools = controls.Choices(self)
        for name, hint in TOOLS.items():
            self.tools.add(name, controls.tool_button("", icon=icons.icon(name), hint=_(hint)))
        self.tools.chosen.connect(self.choose_tool)
        self._build_view_choice()
        commands = [controls.action_button(context.actions[name]) for name in ("snap", "fit", "clear")]
        self.toolbar: Toolbar = Toolbar(
            self._class_row,
            self._class_list,
            self.new_class,
            self.fit_tools.add,
            self.fit_tools.value,
            *self.tools.by_key.values(),
            STRETCH,
            self.fit_tools.target,
            self.fit_tools.squares,
            self.fit_tools.best,
            *commands,
            spare=[
                *commands[::-1],
                self.new_class,
                *reversed(self.tools.by_key.values()),
                self.fit_tools.best,
                self.fit_tools.squares,
            ],
        )
        self.toolbar.resized.connect(self._show_tools)
        self.plane.setMinimumHeight(theme.px(LEAST_HEIGHT))
        choice, caption = Spare(self._view_choice, ROOM_FOR_CHOICE), Spare(self._caption, ROOM_FOR_CAPTION)
        self.setLayout(controls.column(choice, self.plane, caption, gap=0))
        context.actions["fit"].triggered.connect(self.fit)
        context.actions["snap"].toggled.connect(self._show_snapping)
        context.actions["zoom-in"].triggered.connect(lambda: self.plane.zoom(0.8))
        context.actions["zoom-out"].triggered.connect(lambda: self.plane.zoom(1.25))

    def _build_view_choice(self) -> None:
        titles = {"along": _("Along the weights"), "slice": _("Two features")}
        self._views = controls.tabs(self, titles, partial(self.keep, "many-features"))
        self._features = controls.Picker(_("Feature across")), controls.Picker(_("Feature up"))
        for axis, picker in enumerate(self._features):
            picker.picked.connect(lambda feature, axis=axis: self._choose_feature(axis, feature))
        self._feature_row = controls.holder(controls.row(*self._features))
        choice = controls.row(
            *self._views.by_key.values(), STRETCH, controls.Grows(self._feature_row, 20), gap=2
        )
        self._view_choice = controls.holder(choice)

    def choose_tool(self, name: str) -> None:
        self._tool = name
        self._show_tools()

    def choose_class(self, place: int) -> None:
        self.plane.place = place
        self.choose_tool("add")

    def _choose_value(self, value: float) -> None:
        self.plane.value = value
        self.choose_tool("brush" if self._tool == "brush" else "add")

    def _add_class(self) -> None:
        before = self.document.experiment
        self._awaited_class = len(before.data.classes)
        self.document.edit(_("add a class"), lambda experiment: experiment.with_new_class())
        if (kind := self.document.experiment.kind) is not before.kind:
            message = _("Click the plane to add points of the new class. The model is now {model}.")
            self.document.tell(message.format(model=_(kind.title)))

    def _choose_feature(self, axis: int, feature: int) -> None:
        self._shown = controls.with_pick(self._shown, axis, feature)
        self.refresh()

    def _projection(self) -> Projection:
        learner = self.document.run.learner
        problem, count = learner.problem, len(learner.problem.features)
        if count <= 2 or max(self._shown) >= count:
            self._shown = (0, 1)
        along = count > 2 and self.memory.get("many-features") != "slice"
        targets = problem.data.targets
        target = shown_target(self.memory, targets)
        source = (
            problem,
            along,
            self._shown,
            target,
            tuple(learner.targets) if count == 1 and not targets else (),
        )
        if source == self._source:
            return self.plane.projection
        self._source = source
        return projection_of(learner, None if along else self._shown, target)

    def refresh(self) -> None:
        document, plane = self.document, self.plane
        projection = self._projection()
        problem = projection.problem
        experiment = document.moment.experiment
        can_add = experiment.can_add_class, not experiment.recorded
        offered = problem.task, problem.features, projection.columns, can_add
        plane.shows_squares = bool(self.memory.get("squares"))
        plane.show_moment(projection)
        self._show_snapping()
        self._name_first_view()
        if offered != self._offered:
            self._offered = offered
            self._show_tools()
            self._show_view_choice()
        axes = (
            projection.columns or (experiment.features, experiment.settings.scale),
            projection.up_is_output and document.run.learner.targets[0],
            problem.data.targets[projection.target :],
        )
        subject = (document.loads, experiment.origin, experiment.classes, axes)
        if subject != self._fitted:
            self._fitted = subject
            self.fit()
        elif projection.moves_with_model and self._follows_data:
            self._keep_points_in_view()
        elif experiment.data is not self._points and self._follows_data:
            self._bring_typed_points_into_view()
        self._points = experiment.data
        self._show_caption()

    def fit(self) -> None:
        self._follows_data = True
        self.plane.fit()

    def _keep_points_in_view(self) -> None:
        plane, frame = self.plane, self.plane.frame
        would_jump_under_mouse = plane.is_dragging or (plane.underMouse() and self.context.player.playing)
        low, high = np.reshape(frame.limits, (2, 2)).T
        if not would_jump_under_mouse and not plane.scatter.suits(low, high):
            plane.fit()

    def _bring_typed_points_into_view(self) -> None:
        low, high = np.reshape(self.plane.frame.limits, (2, 2)).T
        if not self.plane.is_dragging and self.plane.scatter.outside(low, high).any():
            self.plane.fit()

    def _show_snapping(self) -> None:
        can_snap = bool(self.plane.projection.columns)
        self.plane.pointer.snaps = can_snap and self.context.actions["snap"].isChecked()

    def _stop_following(self) -> None:
        self._follows_data = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._follows_data:
            self.plane.fit()

    def _show_caption(self) -> None:
        projection = self.plane.projection
        notes = [projection.caption, *projection.problem.notes]
        if not self.plane.is_faithful:
            notes[0] += " " + _("No shading: the model decides by more than this plane shows.")
        if len(projection.problem.features) > 2 and not projection.problem.data.targets:
            notes.append(_("Wrong points are marked by the full model."))
        if projection.moves_with_model and self.document.overlays:
            notes.append(_("Other runs are drawn under “Two features”."))
        if self.plane.skews_angles and self.document.moment.model.line:
            notes.append(_("The axes' units differ, so w does not look perpendicular to the line."))
        if not self.document.settled:
            count = projection.problem.train.sample_rows
            notes.append(_("While it moves, {count:,} rows are judged.").format(count=count))
        self._show_notes([note for note in notes if note])

    def _show_notes(self, notes: list[str]) -> None:
        """The first is the caption, and the rest wait behind a hover."""
        if self._caption.isHidden() == bool(notes):
            self._caption.setVisible(bool(notes))
            self.updateGeometry()  # its slot may be holding it behind a button
        if notes and notes != self._notes:
            self._notes, more = notes, len(notes) - 1
            count = (
                ngettext("({count} note…)", "({count} notes…)", more).format(count=more).replace(" ", "\xa0")
            )
            self._caption.setText(f"{notes[0]}  {count}" if more else notes[0])
            self._caption.setToolTip("".join(f"<p>{controls.tip(note)}</p>" for note in notes[1:]))
            self._caption.setAccessibleDescription(" ".join(notes[1:]))

    def _show_tools(self) -> None:
        projection = self.plane.projection
        is_fit, can_place = bool(projection.problem.data.targets), bool(projection.columns)
        classes = () if is_fit else projection.problem.classes
        listed = len(classes) > FEW_CLASSES
        while not listed and len(self._class_buttons) < len(classes):
            place = len(self._class_buttons)
            button = controls.tool_button(
                " ", partial(self.choose_class, place), icon=class_icon(place), checkable=True
            )
            self._class_buttons.append(button)
            self._class_row.addWidget(button)
        if 0 < self._awaited_class < len(classes):
            self.plane.place, self._awaited_class = self._awaited_class, 0
            self._tool = "brush" if self._tool == "brush" else "add"
        self.new_class.setVisible(can_place and self.document.run.experiment.can_add_class)
        self.plane.place = min(self.plane.place, max(len(classes) - 1, 0))
        # A stray click must not add a row to a table of real measurements.
        chosen = "" if is_fit and self._tool == "flip" else self._tool
        is_for_drawing = len(projection.problem.features) <= 2 and not self.document.run.experiment.recorded
        tool = chosen or ("add" if is_for_drawing else "move")
        self.plane.tool = tool if can_place or tool in ("erase", "flip") else "move"
        has_room = self.toolbar.width() >= theme.px(WIDTH_FOR_NAMES)
        for place, button in enumerate(self._class_buttons):
            button.setVisible(place < len(classes) and can_place and not listed)
            if place < len(classes):
                self._name_class_button(button, classes[place], with_text=len(classes) <= 2 and has_room)
                button.setChecked(place == self.plane.place and self.plane.tool in ("add", "brush"))
        self._class_list.setVisible(listed and can_place)
        if listed:
            self._class_list.set_options(enumerate(map(class_title, classes)))
            for place in range(len(classes)):
                self._class_list.setItemIcon(place, class_icon(place))
            self._class_list.show_value(self.plane.place)
        self.tools.by_key["brush"].setVisible(can_place)
        self.tools.by_key["flip"].setVisible(not is_fit)
        self.tools.show_choice(self.plane.tool)
        self.fit_tools.show_for(projection)
        self.fit_tools.add.setChecked(self.plane.tool == "add")

    def _name_class_button(self, button: QToolButton, name: str, *, with_text: bool) -> None:
        text = _("Add {name}").format(name=class_title(name))
        button.setText(controls.elided(text, button, theme.px(96)).replace("&", "&&") if with_text else "")
        styles = Qt.ToolButtonStyle
        button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if with_text else styles.ToolButtonIconOnly)
        button.setMinimumWidth(theme.px(NARROWEST_CLASS))  # so that ten fit beside the tools
        button.setAccessibleName(text)
        hint = _("Click the plane to add a point of class “{name}”. The right button adds the next class.")
        button.setToolTip(controls.tip(hint.format(name=as_shown(name))))

    def _name_first_view(self) -> None:
        """A model with no one line has no weights to look along."""
        model, button = self.document.moment.model, self._views.by_key["along"]
        if model.learner is not self._named_for:
            self._named_for = model.learner
            title = _("Along the weights") if model.trained_line else _("Main directions")
            if model.learner.problem.data.targets:
                title = _("Predicted against true")
            button.setText(title)
            button.setAccessibleName(title)

    def _show_view_choice(self) -> None:
        projection = self.plane.projection
        features = projection.problem.features
        self._view_choice.setVisible(len(features) > 2)
        self._views.show_choice("along" if projection.moves_with_model else "slice")
        self._feature_row.setVisible(not projection.moves_with_model)
        if len(features) > 2 and not projection.moves_with_model:
            for picker, feature in zip(self._features, self._shown, strict=True):
                picker.set_options(enumerate(map(feature_title, features)))
                picker.show_value(feature)
