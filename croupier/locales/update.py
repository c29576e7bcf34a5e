"""`python -m croupier.locales.update [LANGUAGE]`: bring the catalogues in line with the source."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from typing import Annotated, Final, TypeAlias

import typer
from babel import localedata
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from croupier.locales import ENGLISH, FOLDER, LANGUAGES, catalogue_path, read_catalogue

Found: TypeAlias = tuple[str, int, str | tuple[str, ...], list[str], str | None]
"""As Babel extracts it: file, line, text (or singular and plural), comments and context."""


def _staff() -> Iterable[Found]:
    return extract_from_dir(
        FOLDER.parent,
        keywords={"Phrase": (1,), "Plural": (1, 2), "tr": (1,), "trn": (1, 2)},
        comment_tags=["Translators:"],
        strip_comment_tags=True,
    )


def _page() -> Iterator[Found]:
    folder = FOLDER.parent / "gateway" / "web"
    yield from extract_from_dir(
        folder,
        method_map=[("vendor/**", "ignore"), ("**.js", "javascript")],
        options_map={"**.js": {"jsx": False, "parse_template_string": True}},
        keywords={"t": (1,), "msg": (1,), "tn": (1, 2)},
        comment_tags=["Translators:"],
        strip_comment_tags=True,
    )
    for path in sorted(folder.glob("*.html")):
        html = path.read_text(encoding="utf-8")
        for text, label in re.findall(r'data-words[^>]*>([^<]+)|aria-label="([^"]+)', html):
            yield path.name, 0, unescape(text or label), [], None


DOMAINS: Final[dict[str, Callable[[], Iterable[Found]]]] = {"staff": _staff, "page": _page}


def template(domain: str) -> Catalog:
    source = Catalog(domain=domain)
    for file, _, text, comments, context in DOMAINS[domain]():
        source.add(text, locations=[(file, 0)], auto_comments=comments, context=context)
    for message in source:
        # Babel takes any % for a placeholder, and ours are all in braces.
        message.flags.discard("python-format")
    return source


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    """Each gap, stale entry and wrong placeholder."""
    wanted = {(each.context, each.id) for each in source if each.id}
    present = {(each.context, each.id): each for each in catalogue if each.id}
    for _, text in wanted - present.keys():
        yield f"missing: {text!r}"
    for message in catalogue.obsolete.values():
        yield f"stale: {message.id!r}"
    for key, message in present.items():
        if fault := _fault(message, catalogue.num_plurals) if key in wanted else "stale":
            yield f"{fault}: {message.id!r}"


def _fault(message: Message, plurals: int) -> str | None:
    english, forms = _forms(message.id), _forms(message.string or "")
    if not all(forms) or len(forms) != (plurals if message.pluralizable else 1):
        return "untranslated"
    if message.fuzzy:
        return "fuzzy"
    wanted, used = _placeholders(*english), _placeholders(*forms)
    # Any one form of a plural may leave out the count, as in "A card".
    if used != wanted or any(wanted - _placeholders(form) - {"{count}"} for form in forms):
        return "wrong placeholders"
    return None


def _forms(text: str | Iterable[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _placeholders(*texts: str) -> set[str]:
    """A brace that is left open counts as one."""
    return {found for text in texts for found in re.findall(r"\{[^{}]*\}|[{}]", text)}


def update(domain: str, language: str, source: Catalog) -> list[str]:
    """A reworded text keeps its old translation, marked fuzzy. Returns what is left to do."""
    catalogue, path = read_catalogue(domain, language), catalogue_path(domain, language)
    catalogue.update(source, update_creation_date=False)
    catalogue.obsolete.clear()
    header = {
        "Language": language,
        "Plural-Forms": catalogue.plural_forms,
        "Content-Type": "text/plain; charset=utf-8",
    }
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        # Babel's own header has dates and blanks to fill in, which would only clutter each change.
        lines = "".join(f'"{name}: {value}\\n"\n' for name, value in header.items())
        file.write(f'msgid ""\nmsgstr ""\n{lines}\n'.encode())
        write_po(file, catalogue, width=100, omit_header=True, include_lineno=False)
    return list(faults(catalogue, source))


def main(
    new: Annotated[
        str | None, typer.Argument(metavar="LANGUAGE", help="One to add, such as it or pt_BR.")
    ] = None,
) -> None:
    """Update every catalogue from the source, and list what is left to translate."""
    if new is not None and (new == ENGLISH or new not in localedata.locale_identifiers()):
        raise typer.BadParameter(f"{new!r} is not a language to add, such as it or pt_BR.")
    for domain in DOMAINS:
        source = template(domain)
        for language in sorted({*LANGUAGES, new or ENGLISH} - {ENGLISH}):
            for fault in update(domain, language, source):
                print(f"{language}/{domain}.po: {fault}")


if __name__ == "__main__":
    typer.run(main)
