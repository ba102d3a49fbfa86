from tests.gui.conftest import user as user
