"""Age, sex and handedness, from the participant form as people fill it in."""

import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence

_FIELDS = {
    "age": "age ageyears ageinyears alter alterjahre alterinjahren",
    "sex": "sex geschlecht sexe",
    "handedness": "handedness dominanthand handigkeit haendigkeit lateralite",
}
_ANSWERS = {
    "sex": {
        "female": "f female woman w weiblich frau femme feminin",
        "male": "m male man mannlich maennlich mann homme masculin",
        "other": "o other d divers diverse intersex autre",
    },
    "handedness": {
        "right": "r rh right righthand righthanded righthander rechts rechtshandig rechtshaendig rechtshander "
        "rechtshanderin droite droitier droitiere",
        "left": "l lh left lefthand lefthanded lefthander links linkshandig linkshaendig linkshander "
        "linkshanderin gauche gaucher gauchere",
        "ambidextrous": "a ambi ambidextrous both beide beidhandig beidhaendig ambidextre",
    },
}
_AGE = re.compile(r"(\d{1,3}(?:[.,]\d{1,2})?) *(?:y|yo|y/o|y\.o|yrs?|years?|j|jahre|ans)?(?: old| alt)?\.?")

log = logging.getLogger("cubelab")


def demographics(participant: str, forms: Sequence[Mapping[str, str]]) -> dict[str, str | None]:
    """Age, sex and handedness from the forms of a participant's sessions, or None where they leave a doubt.

    The age is the first that was given. Sex and handedness must agree between the sessions.
    """
    found: dict[str, str | None] = {}
    for column, names in _FIELDS.items():
        typed = [text for form in forms for field, text in form.items() if text and _word(field) in names.split()]
        read = [value for text in typed if (value := _age(text) if column == "age" else _level(column, text))]
        found[column] = read[0] if read and (column == "age" or len(set(read)) == 1) else None
        if typed and found[column] is None:
            answers = " and ".join(map(repr, typed))
            log.warning("%s: the %s %s is unclear, so it counts as not given.", participant, column, answers)
    return found


def _age(text: str) -> str | None:
    match = _AGE.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    years = float(match[1].replace(",", ".")) if match else 0
    return f"{years:g}" if 0 < years <= 120 else None


def _level(column: str, text: str) -> str | None:
    return next((level for level, words in _ANSWERS[column].items() if _word(text) in words.split()), None)


def _word(text: str) -> str:
    """Without case, accents, spaces and harmless marks. A slash or a question mark stays, and so matches nothing."""
    return re.sub(r"[\s_.()\u0300-\u036f-]", "", unicodedata.normalize("NFKD", text).casefold())
