import pytest

from tests.archive.archived import ArchivedTable


@pytest.fixture
def make_table(tmp_path):
    tables = []

    def make(**settings):
        tables.append(ArchivedTable(tmp_path / f"table-{len(tables)}", **settings))
        return tables[-1]

    yield make
    for table in tables:
        table.close()


@pytest.fixture
def table(make_table):
    return make_table()
