"""The secret that a table shares with a casino."""

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import CasinoSettings
from drivers.text import read_text


def casino_secret(casino: CasinoSettings, folder: Folder) -> str:
    """A file's is taken without the space around it. Raises CroupierError if there is none."""
    if casino.secret is not None:
        return casino.secret
    path = folder.file(casino.secret_file or "")
    try:
        if secret := read_text(path).strip():
            return secret
        cause = "it is empty"
    except OSError as error:
        cause = (error.strerror or "it cannot be read").lower()
    raise CroupierError(f"The secret_file of casino {casino.id}, {path}, cannot be used: {cause}.")
