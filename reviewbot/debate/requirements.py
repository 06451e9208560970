"""What a check may say of each requirement. It says met or broken only with a quote from each side."""

from collections.abc import Iterable, Sequence

from reviewbot.material.design import names
from reviewbot.model.disclosure import Material
from reviewbot.model.item import Item, Status
from reviewbot.model.quote import Quote
from reviewbot.model.requirement import Requirement, status_of

_LIKELIEST_FIRST = ("broken", "disputed", "missing", "unchecked", "met")


def sources_in(quotes: Iterable[Quote]) -> list[Quote]:
    """Those from a design or a binding record, as the base has it."""
    return [quote for quote in quotes if quote.role == "design" or (quote.role == "decision" and not quote.status)]


def code_in(quotes: Iterable[Quote], material: Material) -> list[Quote]:
    """Those from the code, changed lines first. What the change writes into a design or a record proves nothing."""
    edited = material.held_to.edited if material.held_to else []
    code = (quote for quote in quotes if quote.role == "code" and quote.path.removeprefix("./") not in edited)
    return sorted((quote for quote in code if not names.is_design_doc(quote.path)), key=lambda quote: quote.untouched)


def is_same_sentence(one: Quote | None, other: Quote | None) -> bool:
    if not (one and other and one.path == other.path):
        return False
    return one.sentence in other.sentence or other.sentence in one.sentence


def with_breaches(listed: Sequence[Requirement], items: Sequence[Item], material: Material) -> list[Requirement]:
    """Joins each breach to its requirement, or adds one for it, and gives those the status that the debate reached."""
    requirements = [requirement.model_copy(deep=True) for requirement in listed]
    for item in (item for item in items if item.breach and item.status not in (Status.FIXED, Status.REPLACED)):
        source = next(iter(sources_in(item.evidence)), None)
        code = next(iter(code_in(item.evidence, material)), None)
        same = [one for one in requirements if any(is_same_sentence(one.source, q) for q in sources_in(item.evidence))]
        if item.carried and not item.stands:  # settled earlier, so it matters only if it is said to be broken again
            same = [one for one in same if one.status == "broken" and not one.items]
            if not same:
                continue
        same.sort(key=lambda one: (_LIKELIEST_FIRST.index(one.status), not is_same_sentence(one.code, code)))
        requirement = same[0] if same else Requirement(text=item.title, source=source)
        if not same:
            requirements.append(requirement)
        if not requirement.items:
            requirement.code = code
        requirement.items.append(item.id)
        for other in same[1:]:  # one fault can break several requirements
            if (
                other.status == "broken"
                and not other.items
                and any(is_same_sentence(other.code, q) for q in item.evidence)
            ):
                other.items.append(item.id)
    for requirement in requirements:
        if requirement.items or requirement.status == "broken":
            breaches = (item for item in items if item.id in requirement.items)
            requirement.status = status_of([item for item in breaches if item.carried in ("", "standing")])
    return requirements
