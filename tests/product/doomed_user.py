"""The random user in a process that is killed. `test_kills.py` runs it, and reads its will."""

import os
import pickle
import random
import threading
from collections import defaultdict
from pathlib import Path

from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.state.preferences import home
from tests.product.ledger import Ledger
from tests.product.test_random_user import RandomUser


class Will(Ledger):
    """Each state since the disk was last up to date. A kill must leave one of them whole."""

    def __init__(self, user, monkeypatch):
        super().__init__(user, monkeypatch)
        self.states, self.files = [set()], defaultdict(lambda: [b""])
        keep = Keeper.keep

        def noted(keeper, path, content):
            with CHANGING:
                self.files[path].append(content())
                keep(keeper, path, content)

        monkeypatch.setattr(Keeper, "keep", noted)

    def _noting(self, method, note):
        noted = super()._noting(method, note)

        def at_once(*arguments, **options):
            with CHANGING:
                noted(*arguments, **options)
                self.states.append(self.owed - self.saved)

        return at_once

    def forget_what_is_written(self):
        with CHANGING:
            is_current = self.user.window.work.recovery.is_current
            self.states = [*([] if is_current else self.states), self.owed - self.saved]
            if not self.document.shared(Keeper).is_busy:
                self.files.update({path: contents[-1:] for path, contents in self.files.items()})

    def die(self, path):
        with CHANGING:
            path.write_bytes(pickle.dumps((home(), [*self.states, self.owed - self.saved], dict(self.files))))
            os.kill(os.getpid(), 9)


CHANGING = threading.RLock()  # so that the will never misses a change that the window has made


def test_use_it_until_killed(user, tmp_path, monkeypatch):
    will, seed = Will(user, monkeypatch), int(os.environ["ABUSE_SEED"])
    driver, chance = RandomUser(user, tmp_path, will, seed), random.Random(seed)
    for deed in (driver.draw, driver.pin, driver.homework, *[driver.act] * chance.randrange(30)):
        deed()
        will.forget_what_is_written()
    threading.Timer(chance.random(), will.die, [Path(os.environ["ABUSE_WILL"])]).start()
    while True:
        chance.choice([driver.act, driver.draw, driver.pin, driver.homework])()
        will.forget_what_is_written()
