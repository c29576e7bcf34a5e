"""Choosing between the table's own accounts and each casino's, in each currency."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Books, Who, books_name, books_of, own_books, who
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink


class BooksChoice(QWidget):
    """It is hidden until a casino's player has played."""

    def __init__(self, link: SupervisorLink, title: str = "") -> None:
        super().__init__()
        self._books = [Books()]
        self.choice = w.Choice({0: own_books()})
        self.choice.setAccessibleName(tr("Casino"))
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.choice.setMaximumWidth(220)
        self.setLayout(w.captioned(title, self.choice) if title else w.across(self.choice))
        self.hide()
        self._links: list[SupervisorLink] = []
        self.follow(link)

    def follow(self, link: SupervisorLink) -> None:
        """Offer that table's books too."""
        if link not in self._links:
            self._links.append(link)
            link.books_listed.connect(self._offer_all)

    @property
    def books(self) -> Books:
        return self._books[self.choice.currentIndex()]

    def choose(self, books: Books) -> None:
        self._offer(books)
        self.choice.setCurrentIndex(self._books.index(books))

    def _offer_all(self) -> None:
        for link in self._links:
            for books in link.books:
                self._offer(books)

    def _offer(self, books: Books) -> None:
        if books not in self._books:
            self._books.append(books)
            self.choice.addItem(books_name(books))
            self.show()


class PlayerChoice:
    """A box for a name, and the choice of its casino, which means nothing without one."""

    def __init__(self, link: SupervisorLink, name: QLineEdit, title: str = "") -> None:
        self.name, self.at = name, BooksChoice(link, title)
        self.at.setEnabled(False)
        name.textChanged.connect(lambda text: self.at.setEnabled(bool(text.strip())))

    def read(self) -> Who | None:
        name = self.name.text().strip()
        return who(name, self.at.books) if name else None

    def choose(self, player: Who | None) -> None:
        self.name.setText(player.player if player else "")
        self.at.choose(books_of(player) if player else Books())
