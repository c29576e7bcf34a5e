import pytest

from croupier.admin.backup import back_up
from croupier.admin.new_table import make_table as make_folder
from croupier.admin.restore import restore
from croupier.journal.audit import audit
from croupier.journal.high_water import reset_mark
from tests.harness import Table


def unheard(done, total): ...


class Site:
    """A table's folder, with the core in this process."""

    def __init__(self, path):
        self.folder, self.backup = make_folder(path), path.with_suffix(".backup")
        self.table = Table(self.folder.journal)

    def back_up(self):
        return back_up(self.folder, self.backup, unheard)

    def stop(self):
        reset_mark(self.folder, self.table.journal.head())
        self.table.close()

    def restore(self, backup=None, **flags):
        return restore(backup or self.backup, self.folder, self.table.now + 1, unheard, **flags)

    def start(self):
        now, self.table = self.table.now, Table(self.folder.journal)
        self.table.now = now + 1_000
        self.table._ids = iter(range(now % 10**6, 10**7))
        audit(self.table.journal)
        return self.table

    def reconcile(self):
        self.table.do("renumber", coup=self.table.state.next_coup)
        self.table.do("reconciled", reason="They agree")
        self.table.do("new-shoe")


@pytest.fixture
def make_site(tmp_path):
    made = []

    def make(name):
        made.append(Site(tmp_path / name))
        return made[-1]

    yield make
    for each in made:
        each.table.close()


@pytest.fixture
def site(make_site):
    return make_site("table")
