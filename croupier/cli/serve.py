from croupier.cli.arguments import TableFolder
from croupier.folder import Folder


def run(folder: TableFolder) -> None:
    """Run the table, with its gateway and archive, until Ctrl-C or SIGTERM."""
    from croupier.server.serve import serve

    serve(Folder.existing(folder))
