"""Tells generated characters from written ones. Entropy cannot: at 20 characters, a long name has as much."""

from functools import lru_cache
from operator import sub

# The letters that commonly follow each letter: 98% of the pairs in the words of Python's standard library.
_FOLLOWERS = """
    a:bcdfgiklmnprstuvwxy b:aceijlorsuy c:acehiklorstu d:adeilorsuy e:abcdefgilmnopqrstvwxy f:aefilorstu g:aehilnorsu
    h:aeiort i:abcdefgklmnoprstvxz j:eou k:einsw l:adefilopstuy m:abeimopsu n:acdefgiklnopstuvy o:abcdefgiklmnoprstuvw
    p:aeiloprstuy q:u r:abcdefgiklmnoprstuvwy s:acehiklmnopstuwy t:acdefhilmoprstuwy u:abcdefgilmnprst v:aeio
    w:aehinors x:aceipt y:inopst z:e
"""
_COMMON_PAIRS = frozenset(entry[0] + follower for entry in _FOLLOWERS.split() for follower in entry[2:])
_SAMPLE = 200


def randomness(value: str) -> float:
    """Quote that the value's start was generated: about +1 a character for a token, and -1 for a name."""
    return sum(map(_evidence, value, value[1:_SAMPLE]))


@lru_cache(maxsize=16_384)
def _evidence(first: str, second: str) -> float:
    """Roughly the log of how much likelier this pair is in a token than in a name."""
    if not (first.isalnum() and second.isalnum() and (first + second).isascii()):
        return 0
    if first.isdigit() or second.isdigit():
        return 0 if first.isdigit() and second.isdigit() else 1.2
    if first.islower() and second.isupper():
        return 1.3
    if (first + second).lower() in _COMMON_PAIRS:
        return -1 if second.islower() else -0.6
    return 2 if second.islower() else 1.5  # acronyms are full of rare pairs


def is_sequence(value: str) -> bool:
    """An alphabet or a filler, such as `abcdefgh12345678`, `AaBbCcDd` or `xxxxxxxx`."""
    sample = list(map(ord, filter(str.isalnum, value[:_SAMPLE].lower())))
    steps = list(map(sub, sample[1:], sample))
    return steps.count(0) + steps.count(1) > 0.72 * len(sample)
