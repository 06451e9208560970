"""Item and parcel weights, in whole grams."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

GRAMS_PER_POUND = Decimal("453.59237")
GRAMS_PER_OUNCE = GRAMS_PER_POUND / 16
GRAMS_FOR_STORED_ZERO = 23
MAX_ITEM_GRAMS = 500_000


class NeedsWeighingError(Exception):
    """The parcel has to go to the bench scale."""


@dataclass(frozen=True)
class ParcelLine:
    sku: str
    grams: int | None
    quantity: int


def checked(grams: int) -> int:
    if not 1 <= grams <= MAX_ITEM_GRAMS:
        raise ValueError(f"an item cannot weigh {grams} g")
    return grams


def grams_from_pounds(pounds: Decimal) -> int:
    if pounds == 0:
        return GRAMS_FOR_STORED_ZERO
    return checked(math.ceil(pounds * GRAMS_PER_POUND))


def declared_ounces(lines: Iterable[ParcelLine], packaging_grams: int) -> int:
    total_grams = packaging_grams
    for line in lines:
        if line.grams is None:
            raise NeedsWeighingError(line.sku)
        total_grams += line.grams * line.quantity
    return math.ceil(total_grams / GRAMS_PER_OUNCE)
