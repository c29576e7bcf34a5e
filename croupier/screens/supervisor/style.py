"""The theme, as a style sheet for ordinary widgets."""

from typing import Final

from croupier.screens import theme

SHEET: Final = """
QFrame#panel {{ background: {PANEL}; border-radius: 10px }}
QFrame#bar {{ background: {PANEL}; border-bottom: 1px solid {RAISED} }}
QPushButton {{
    background: {RAISED}; color: {IVORY}; border: 1px solid {RAISED};
    border-radius: 6px; padding: 8px 14px
}}
QPushButton:hover {{ background: {LINE} }}
QPushButton:focus {{ border-color: {FAINT} }}
QPushButton#main {{ background: {GOLD}; color: {INK}; font-weight: bold }}
QPushButton#grave {{ background: {ALARM}; font-weight: bold }}
QPushButton:disabled, QPushButton#main:disabled, QPushButton#grave:disabled {{
    background: transparent; color: {FAINT}; border-color: {RAISED}
}}
#compact QPushButton {{ padding: 4px 10px }}
QPushButton::menu-indicator {{ width: 0 }}
QLineEdit, QComboBox {{
    background: {NIGHT}; color: {IVORY}; border: 1px solid {LINE}; border-radius: 6px;
    padding: 7px 8px; placeholder-text-color: {FAINT}
}}
QLineEdit:focus, QComboBox:focus {{ border-color: {GOLD} }}
QComboBox:disabled {{ color: {LINE}; border-color: {RAISED} }}
QComboBox::drop-down {{ border: none; width: 22px }}
QCheckBox::indicator {{
    width: 12px; height: 12px; border: 2px solid {MUTED}; border-radius: 4px
}}
QCheckBox::indicator:checked {{ background: {GOLD}; border-color: {GOLD} }}
QMenu {{ background: {RAISED}; padding: 6px }}
QMenu::item {{ padding: 8px 18px }}
QMenu::item:selected {{ background: {LINE} }}
QTabWidget::pane {{ border: none }}
QTabBar::tab {{
    color: {MUTED}; padding: 9px 16px; background: transparent;
    border-bottom: 3px solid transparent
}}
QTabBar#pages::tab {{ padding: 16px 12px 13px }}
QTabBar::tab:selected, QTabBar#pages::tab:selected {{ color: {IVORY}; border-color: {GOLD} }}
QTableView {{
    background: {PANEL}; border: none; outline: none;
    selection-background-color: {BAIZE_LIT}; selection-color: {IVORY}
}}
QHeaderView {{ background: {PANEL} }}
QHeaderView::section {{
    background: {PANEL}; color: {MUTED}; border: none; border-bottom: 1px solid {LINE};
    padding: 6px 3px; font-size: 13px
}}
QScrollArea {{ border: none }}
QScrollBar:vertical {{ background: transparent; width: 10px }}
QScrollBar::handle:vertical {{ background: {LINE}; border-radius: 5px; min-height: 30px }}
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0 }}
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: transparent }}
QProgressBar {{ background: {NIGHT}; border: none; border-radius: 5px; max-height: 10px }}
QProgressBar::chunk {{ background: {GOLD}; border-radius: 5px }}
""".format_map(
    {
        name: getattr(theme, name).name()
        for name in dir(theme)
        if name[0].isupper() and name.isupper()
    }
)
