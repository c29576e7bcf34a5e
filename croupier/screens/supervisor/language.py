"""The one language in which the supervisor's screen speaks. Its pages are made anew on a change."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase, Plural

_language = ENGLISH


def language() -> str:
    return _language


def set_language(new: str) -> None:
    global _language
    _language = new
    _translate_qt(new)


def _translate_qt(new: str) -> None:
    """Qt has its own words, in the file chooser and in a text box's menu."""
    if (application := QCoreApplication.instance()) is None:
        return
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if new != ENGLISH and translator.load(f"qtbase_{new}", folder):
        application.installTranslator(translator)


def tr(text: str, /, **values: object) -> str:
    """`text` must be a literal, or the catalogue will not have it."""
    return Phrase(text)(_language, **values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    return Plural(one, many)(_language, count=count, **values)
