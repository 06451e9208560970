"""How much material one debate takes. Stored sizes are checked before anything is read into memory."""

from collections.abc import Mapping, Sequence

from reviewbot.errors import InputError

MAX_DESIGN_BYTES = 3_000_000
MAX_DESIGN_LINES = 100_000
MAX_DESIGN_DOCS = 50
MAX_OFFERED_FILES = 10_000
MAX_FILE_BYTES = 5_000_000
MAX_SCANNED_BYTES = 40_000_000
MAX_EXCERPT_BYTES = 1_500_000
MAX_EXCERPT_LINES = 100_000
MAX_CHECKED_DIFF_BYTES = 300_000  # with the records and the look-ups, about what fits a context of 200,000 tokens
MAX_RECORD_BYTES = 200_000  # sent with a check
MAX_OTHER_RECORD_BYTES = 80_000  # of those, for records that name no changed file
MAX_RECORDS = 60
MAX_TITLE_CHARACTERS = 300
MAX_CAVEATS = 20
NARROW = "Choose fewer files or lines, with `--diff GLOB` or `--file PATH:A-B`."
_MOST_NAMED = 5


class TooLargeError(InputError):
    """`sizes` has each file's share of `limit`, so that a caller can work out a part that fits."""

    def __init__(self, cause: str, next_step: str, sizes: Mapping[str, int], limit: int) -> None:
        super().__init__(cause, next_step)
        self.sizes, self.limit = sizes, limit


def amount(size: int) -> str:
    return f"{size / 1e6:.1f} MB".replace(".0", "") if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"


def some_of(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(f"`{path}`" for path in paths[:_MOST_NAMED]) + more


def check_total(what: str, sizes: Mapping[str, int], limit: int, advice: str = NARROW) -> None:
    """Refuse files that together pass `limit`, and name the largest."""
    if (total := sum(sizes.values())) > limit:
        raise over_limit(what, total, sizes, limit, advice)


def over_limit(what: str, total: int, sizes: Mapping[str, int], limit: int, advice: str = NARROW) -> InputError:
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_NAMED]
    named = ", ".join(f"`{path}` ({amount(sizes[path])})" for path in largest)
    cause = f"{what} come to {amount(total)}, over the limit of {amount(limit)}. Largest: {named}."
    return TooLargeError(cause, advice, sizes, limit)
