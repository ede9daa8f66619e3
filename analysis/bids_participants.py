"""Who is who in a BIDS dataset: a label for each ID, and age, sex and handedness from the participant form."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

OLDEST = 89  # BIDS caps ages here, as higher ones single people out.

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


def labels_of(participants: Iterable[str]) -> dict[str, str]:
    """Labels of ASCII letters and digits that differ in more than case. An ID that is such a label keeps it."""
    stems = {name: re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", name)) or "x" for name in participants}
    wanted = {stem.lower() for stem in stems.values()}
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(stems, key=lambda name: (stems[name] != name, name)):
        label = stems[name]
        if label.lower() in taken:
            numbered = (f"{stems[name]}x{number}" for number in count(2))
            label = next(free for free in numbered if free.lower() not in taken | wanted)
        labels[name] = label
        taken.add(label.lower())
    return labels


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
            log.warning("%s: the %s %s is unclear, so participants.tsv says n/a.", participant, column, answers)
    return found


def _age(text: str) -> str | None:
    match = _AGE.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    years = float(match[1].replace(",", ".")) if match else 0
    return f"{min(years, OLDEST):g}" if 0 < years <= 120 else None


def _level(column: str, text: str) -> str | None:
    return next((level for level, words in _ANSWERS[column].items() if _word(text) in words.split()), None)


def _word(text: str) -> str:
    """Without case, accents, spaces and harmless marks. A slash or a question mark stays, and so matches nothing."""
    return re.sub(r"[\s_.()\u0300-\u036f-]", "", unicodedata.normalize("NFKD", text).casefold())
