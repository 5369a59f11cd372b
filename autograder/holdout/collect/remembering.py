"""What one download adds to the record of an assignment's collecting."""

from holdout.collect.attempts import contents_digest, gist_of
from holdout.collect.owners import Sorted
from holdout.lms.archive import Parcel
from holdout.lms.model import Collection, Doubtful


def earlier_matches(parcels: list[Parcel], collection: Collection) -> dict[str, str]:
    """A name such as hw1.ipynb may be another's next time, so the contents must agree too."""
    return {
        parcel.label: student
        for parcel in parcels
        if parcel.label in collection.matches
        if (student := collection.matches[parcel.label].get(contents_digest(parcel.files)))
    }


def note_matches(collection: Collection, placed: Sorted, matches: dict[str, str]) -> None:
    for student, parcels in placed.parcels.items():
        for parcel in (parcel for parcel in parcels if parcel.label in matches):
            collection.matches.setdefault(parcel.label, {})[contents_digest(parcel.files)] = student


def note_roster(collection: Collection, placed: Sorted) -> None:
    """One that lacks most of the class is another section's, and not news of who has left."""
    unlisted = [student for student in collection.enrolled if student not in placed.rows]
    kept = unlisted if 2 * len(unlisted) > len(collection.enrolled) else []
    collection.enrolled = kept + [
        student for student, row in placed.rows.items() if row.is_enrolled
    ]


def note_unplaced(
    collection: Collection, placed: Sorted, parcels: list[Parcel], folders: set[str]
) -> None:
    """A few late files add to the class's download, and do not replace it."""
    is_whole = len(parcels) > 1 and 2 * len(folders - placed.parcels.keys()) <= len(folders)
    labels, has_work = {parcel.label for parcel in parcels}, folders | placed.parcels.keys()
    for label in list(collection.unplaced):
        is_settled = is_whole
        if doubt := collection.doubtful.get(label):
            theirs = (gist_of(p.files) for s in doubt.owners for p in placed.parcels.get(s, ()))
            is_settled = doubt.contents in theirs or (is_whole and has_work >= set(doubt.owners))
        if label in labels or is_settled:
            del collection.unplaced[label]
            collection.doubtful.pop(label, None)
    for parcel in (p for p in parcels if p.label in placed.unplaced and p.has_work):
        collection.unplaced[parcel.label] = placed.unplaced[parcel.label]
        if owners := placed.possible_owners.get(parcel.label):
            collection.doubtful[parcel.label] = Doubtful(owners, gist_of(parcel.files))
