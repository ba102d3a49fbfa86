"""The dialog of each command. It is imported on first use, so that it costs the launch nothing."""

from collections.abc import Callable
from typing import Any

from neuronscope.gui.views.base.view import Context


def show_dialog(command: str, context: Context) -> Any:
    show: Callable[[Context], object]
    match command:
        case "open":
            from neuronscope.gui.window.dialogs.opening import open_file as show
        case "recent":
            from neuronscope.gui.window.dialogs.opening import recent_entries as show
        case "open-weights":
            from neuronscope.gui.window.dialogs.opening import open_weights as show
        case "open-test":
            from neuronscope.gui.window.dialogs.held_out import open_test_file as show
        case "restore":
            from neuronscope.gui.window.dialogs.experiments import restore as show
        case "save":
            from neuronscope.gui.window.dialogs.saving import save as show
        case "save-as":
            from neuronscope.gui.window.dialogs.saving import save_as as show
        case "export":
            from neuronscope.gui.window.dialogs.export import export_weights as show
        case "export-trace":
            from neuronscope.gui.window.dialogs.export import export_steps as show
        case "export-points":
            from neuronscope.gui.window.dialogs.export import export_data as show
        case "export-figures":
            from neuronscope.gui.window.dialogs.export import export_judged_points as show
        case "export-plot":
            from neuronscope.gui.window.dialogs.figures import export_figure as show
        case "export-animation":
            from neuronscope.gui.window.dialogs.animation import export_animation as show
        case "export-step-table":
            from neuronscope.gui.window.dialogs.step_table import export_step_table as show
        case "export-page":
            from neuronscope.gui.window.dialogs.page import export_web_page as show
        case "copy-plot":
            from neuronscope.gui.window.dialogs.figures import copy_entries as show
        case "paste":
            from neuronscope.gui.window.dialogs.opening import paste as show
        case "go-to":
            from neuronscope.gui.window.dialogs.go_to import go_to_step as show
        case "lessons":
            from neuronscope.gui.window.dialogs.lessons import show_lessons as show
        case "examples":
            from neuronscope.gui.window.dialogs.lessons import example_entries as show
        case "open-lesson":
            from neuronscope.gui.window.dialogs.lessons import open_lesson as show
        case "debug":
            from neuronscope.gui.window.dialogs.programs import debug_program as show
        case "starter":
            from neuronscope.gui.window.dialogs.programs import write_starter as show
        case "add-page":
            from neuronscope.gui.window.dialogs.homework import add_page as show
        case "drafts":
            from neuronscope.gui.window.dialogs.homework import draft_entries as show
        case "grade":
            from neuronscope.gui.window.dialogs.grading.flow import grade_homework as show
        case "check-logs":
            from neuronscope.gui.window.dialogs.grading.flow import check_folder as show
        case "worksheets":
            from neuronscope.gui.window.dialogs.worksheets import make_worksheets as show
        case "advance":
            from neuronscope.gui.window.presenting.clicker import advance as show
        case "retreat":
            from neuronscope.gui.window.presenting.clicker import retreat as show
        case "find":
            from neuronscope.gui.window.finder.box import show_finder as show
        case "help":
            from neuronscope.gui.window.dialogs.help import show_help as show
        case "about":
            from neuronscope.gui.window.dialogs.help import show_about as show
    return show(context)
