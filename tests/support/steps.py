"""Things that users do in many jobs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def paste_nodes(user, text):
    user.click_button("New network")
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")
    user.click_button("Add")
    user.command("fit")


def connect(user, parents, child, command="draw an arc"):
    for parent in parents:
        user.select(parent)
        user.command(command)
        user.type(child)


def type_table(user, name, *numbers):
    user.select(name)
    user.press("Ctrl+T")
    user.type(*numbers)


def click_line(user, view, rank, modifier=Qt.KeyboardModifier.NoModifier, column=0):
    index = view.model().index(rank, column)
    view.scrollTo(index)
    user.click(view.visualRect(index).center(), modifier, widget=view.viewport())


def shown(ranking):
    return [(row.text, row.figure) for row in ranking.rows]
