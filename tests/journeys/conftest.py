import pytest
from PySide6.QtCore import QEvent, QThread

from bnstudio.ui.application import prepare
from support.user import User


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def launch(application, qtbot, tmp_path):
    users = []

    def launch():
        users.append(User(qtbot, tmp_path / "home"))
        return users[-1]

    yield launch
    for user in users:
        user.leave()
        assert not any(thread.isRunning() for thread in user.workspace.controller.findChildren(QThread))
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def asia(user):
    user.click_button("Asia")
    return user
