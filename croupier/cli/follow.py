from croupier.cli.arguments import TableFolder
from croupier.folder import Folder


def run(folder: TableFolder) -> None:
    """Keep a spare level with its table's replica, until `serve` takes over.

    `restore` makes the spare. This writes nothing to the replica, and the table goes on dealing.
    """
    from croupier.admin.follow import follow

    follow(Folder.existing(folder))
