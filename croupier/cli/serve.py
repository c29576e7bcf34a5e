from croupier.cli.arguments import TableFolder
from croupier.folder import Folder
from croupier.server.launch import head_start


def run(folder: TableFolder) -> None:
    """Run the table, with its gateway and archive, until Ctrl-C or SIGTERM."""
    existing = Folder.existing(folder)
    with head_start() as launched:
        from croupier.server.serve import serve

        serve(existing, launched)
