"""Cells as people save them: numbers with other marks, yes and no in other words, names in other spellings."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

WHOLE = r"[0-9]{1,15}|[0-9]e\+0[0-9]"  # R writes 1e+05. A spreadsheet's 1.61E+09 has lost digits, so it is not read
YES = (
    *("true", "t", "yes", "y", "1", "1.0", "1,0", "1.00", "x"),
    *("sí", "si", "sì", "sim", "oui", "ja", "tak", "taip", "da", "да", "evet", "ναι"),
    *("verdadero", "verdadeiro", "vero", "vrai", "wahr", "waar"),
)
NO = (
    *("false", "f", "no", "n", "0", "0.0", "0,0", "0.00"),
    *("não", "nao", "non", "nein", "nee", "nej", "nie", "ne", "нет", "hayır", "όχι"),
    *("falso", "faux", "falsch", "onwaar"),
)
FIRST_MADE_ID = 10**14  # Ids that are made from text start here, far above those that files give.


def per_value(column: pd.Series, convert: Callable[[pd.Series], Any]) -> np.ndarray:
    """Convert each distinct cell once. `convert` gets stripped text, which is empty for a missing cell."""
    cells = column.astype("category").cat
    text = pd.Series([*map(str, cells.categories), ""], dtype="str").str.normalize("NFKC").str.strip()
    return np.asarray(convert(text))[cells.codes.to_numpy()]


def labels(column: pd.Series) -> pd.Series:
    """Text as it is shown, with single spaces. A missing cell is empty."""
    return pd.Series(per_value(column, lambda text: text.str.split().str.join(" ")), column.index, "str")


def words(column: pd.Series) -> pd.Series:
    """In lower case, with single spaces."""
    lowered = per_value(column, lambda text: text.str.casefold().str.split().str.join(" "))
    return pd.Series(lowered, column.index, "str")


def flags(column: pd.Series) -> np.ndarray:
    """1 for yes, 0 for no, and NaN for anything else."""

    def convert(text: pd.Series) -> np.ndarray:
        lowered = text.str.casefold()
        return np.select([lowered.isin(YES), lowered.isin(NO)], [1, 0], np.nan)

    return per_value(column, convert)


def numbers(column: pd.Series) -> np.ndarray:
    """Whole numbers as floats, with NaN where a cell holds none. Spreadsheets add ``.0`` or group digits."""

    def convert(text: pd.Series) -> np.ndarray:
        if all(cell.isascii() and cell.isdecimal() and len(cell) < 16 for cell in text.tolist()[:-1]):
            return np.array([*text.tolist()[:-1], "nan"], float)
        digits = text.str.replace(r"[.,]0{1,2}$", "", regex=True)
        grouped = digits.str.fullmatch(r"\d{1,3}([,. ']\d{3})+")
        digits = digits.mask(grouped, digits.str.replace(r"\D", "", regex=True))
        return pd.to_numeric(digits.where(digits.str.fullmatch(WHOLE))).to_numpy(float)

    return per_value(column, convert)


def decimals(column: pd.Series) -> np.ndarray:
    """Signed numbers with a decimal point or comma, and NaN where a cell holds none."""

    def convert(text: pd.Series) -> np.ndarray:
        plain = text.str.replace("\u2212", "-").str.removesuffix("%").str.strip().str.replace(",", ".")
        values = pd.to_numeric(plain, errors="coerce").astype(float).where(np.isfinite)
        return (values / np.where(text.str.endswith("%"), 100, 1)).to_numpy()

    return per_value(column, convert)


def id_texts(column: pd.Series) -> pd.Series:
    """Ids of teams or players as they are compared: plain digits, or a code in lower case.

    What stands in for a missing id is empty, and so is a number that a spreadsheet has rounded.
    """

    def convert(text: pd.Series) -> pd.Series:
        codes = words(text)
        codes = codes.mask(codes.str.fullmatch(r"-[\d.,]*|\?+|tbd|none|\d[.,]\d+e\+\d+"), "")
        digits = pd.Series(numbers(text)).map("{:.0f}".format, na_action="ignore").astype("str")
        return digits.fillna(codes)

    return pd.Series(per_value(column, convert), column.index, "str")


def id_from_text(text: str) -> int:
    """The id of a team or player whom a file calls this: a number is its own, and other text always gives the same."""
    if re.fullmatch(r"[0-9]{1,15}", text):
        return int(text)
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return FIRST_MADE_ID + int.from_bytes(hashlib.sha256(plain.encode()).digest()[:5])


def name_key(name: str) -> str:
    """What the spellings of one name share: it has no case, accents, spaces or punctuation."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold().replace("&", "and")
    punctuation = r"""[\s.,;:'’`"“”*()_/\-–—\u200b\u2060\ufeff]+"""
    numbers_apart = re.sub(rf"(?<=\d){punctuation}(?=\d)", "|", letters)  # 1-12 is not 11-2
    return re.sub(punctuation, "", numbers_apart) or letters


def game_keys(column: pd.Series) -> np.ndarray:
    """Game ids as they are compared: a spreadsheet drops zeros in front, and may add ``.0``."""
    return per_value(column, lambda text: text.str.replace(r"^0*(\d+)([.,]0+)?$", r"\1", regex=True))
