"""What a mode is handed. It opens sessions with models, and collects the findings."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from reviewbot.config import Budget, Role
from reviewbot.debate.asking.budget import Meter
from reviewbot.debate.asking.caller import R, SeatServices
from reviewbot.debate.asking.journal import Journal, JournalEntry, RememberedPerson, fingerprint_lines
from reviewbot.debate.asking.lookups import Lookups
from reviewbot.debate.asking.prompts import render_prompt
from reviewbot.debate.asking.seat import CALLS_PER_ASK, Seat
from reviewbot.debate.edits import place_edits
from reviewbot.debate.events import Listener, Notice, Person
from reviewbot.debate.evidence import QuoteChecker
from reviewbot.debate.items import sort
from reviewbot.debate.later.breaches import EarlierBreaches
from reviewbot.debate.later.earlier import EarlierItems
from reviewbot.debate.later.numbering import Numbering
from reviewbot.debate.later.told import source_seen
from reviewbot.debate.premises import check_conflicts
from reviewbot.debate.replies import MAX_TEXT, Checks, Facts, Reply
from reviewbot.debate.requirements import with_breaches
from reviewbot.debate.session import Channel, OwnAgent
from reviewbot.errors import InputError
from reviewbot.material.redaction import Redactor
from reviewbot.model.details import Details
from reviewbot.model.disclosure import NOTE, StagedFile
from reviewbot.model.item import Item, Status
from reviewbot.model.outcome import History, Outcome
from reviewbot.text import cut

if TYPE_CHECKING:
    from reviewbot.material.scope import ScopeFiles

T = TypeVar("T")
U = TypeVar("U")
D = TypeVar("D", bound=Details)
ReadLines = Callable[[list[tuple[str, int, int]]], list[StagedFile]]


class Result(NamedTuple):
    headline: str = ""
    stopped: str | None = None  # the round limit or stalemate that ended it


class DebateContext:
    """Items, details and attachments go straight into the outcome, so a debate that breaks off keeps its rounds."""

    def __init__(
        self,
        outcome: Outcome,
        channels: Mapping[Role, Channel],
        redactor: Redactor,
        budget: Budget,
        listener: Listener,
        person: Person,
        *,
        journal: Journal,
        scope_files: "ScopeFiles | None",
        history: History,
        read_lines: ReadLines,
    ) -> None:
        disclosure = outcome.disclosure
        self.outcome, self.items, self.journal = outcome, outcome.items, journal
        self.material = disclosure.material
        self.terms = disclosure.terms.model_copy(update={"prefer": ""})  # a leaning is for the report alone
        # The outcome's own copy gains what is looked up, and so becomes the record of what went.
        went = self.material.model_copy(update={"files": list(self.material.files)})
        outcome.disclosure = disclosure.model_copy(update={"material": went})
        outcome.self_review = channels["attacker"].route.vendor == channels["defender"].route.vendor
        self._channels, self._redactor, self._read_lines = channels, redactor, read_lines
        self._person = RememberedPerson(person, journal, self._typed)
        self._history = history
        quotes = QuoteChecker(self.material, self._record_statuses)
        told = (history, disclosure.earlier, quotes)
        self.earlier = EarlierBreaches(*told, self.material) if self.material.held_to else EarlierItems(*told)
        self.ids = Numbering(history, self.earlier, self.terms, self.warn)
        self._lookups = Lookups(scope_files, went, quotes, listener)
        self._services = SeatServices(
            self._render,
            cache(redactor.scrub),  # replies repeat their ids, paths and fixed values
            quotes,
            Meter(budget, disclosure.most_calls),
            listener,
            journal,
            self._lookups,
            self.earlier,
            self._doubts,
            self.ids.drop_settled,
            self._admit,
            outcome.agent_notes,
        )
        self.premises = self._services.premises

    def seat(self, role: Role, name: str = "") -> Seat:
        """A new session with the model that fills `role`."""
        seat = Seat(name or role, role, self._channels[role], self._services)
        sides = {self._channels[side].route.vendor for side in ("attacker", "defender")}
        if role == "judge" and seat.voice.vendor in sides:
            self.outcome.asides = [f"The judge shares its vendor, {seat.voice.vendor}, with a side in this debate."]
        return seat

    def keep(self, details: D) -> D:
        """The mode's own part of the outcome, which it goes on filling."""
        self.outcome.details = details
        return details

    def add(self, item: Item) -> Item:
        self.items.append(self.ids.identify(item))
        return item

    def renumber(self) -> None:
        """Close the gaps that claims which became no item have left."""
        self.ids.close_gaps(self.items)

    def clear(self) -> None:
        self.items.clear()
        self.outcome.attachments.clear()
        self.ids.restart()

    def together(self, ask: Callable[[T], U], each: Iterable[T]) -> list[U]:
        """Ask in parallel. If one fails, the others still finish: they are already paid for."""
        if isinstance(self._channels["defender"], OwnAgent):  # what it brings reaches the others, so order matters
            return list(map(ask, each))
        with ThreadPoolExecutor() as pool:
            futures = [pool.submit(ask, one) for one in each]
        return [future.result() for future in futures]

    def ask_each(self, step: str, shape: type[R], seats: Mapping[Seat, Facts]) -> list[R]:
        """In parallel, once all have looked up what they want, so that each has the same material."""
        for seat, facts in seats.items():
            seat.look_up(step, shape, **facts)
        return self.together(lambda seat: seat.ask(step, shape, **seats[seat]), seats)

    def warn(self, text: str, *, first: bool = False) -> None:
        warnings = self.outcome.warnings
        if text not in warnings:
            warnings.insert(0 if first else len(warnings), text)

    def notify(self, text: str) -> None:
        self._services.tell(Notice(text))

    def consult(self, question: str) -> str:
        return self._person.answer(question)

    def interjections(self) -> list[str]:
        return self._person.interjections()

    def extend(self, question: str, asks: int) -> bool:
        """Go past the announced number of calls, if a person says yes."""
        agreed = self._person.agrees(f"{question} Yes makes up to {asks * CALLS_PER_ASK} more calls; no sums up.")
        self._services.meter.most_calls += agreed * asks * CALLS_PER_ASK
        return agreed

    def sorted_items(self) -> list[Item]:
        for item in self.items:
            item.category = sort(item)
            if self.outcome.self_review and item.category == "consensus":  # even under another vendor's judge
                item.category = "unresolved"
        return self.items

    def close(self) -> None:
        """Sorts this debate's items, and joins them to what the earlier debates left."""
        outcome, history, went = self.outcome, self._history, self.outcome.disclosure.material
        outcome.seats, outcome.recipients = self._services.meter.seats, self.journal.recipients
        outcome.answers, outcome.last_number = list(history.answers), self.ids.last_number
        outcome.note = "\n".join(line.text for file in self.material.files if file.path == NOTE for line in file.lines)
        outcome.summary = outcome.summary or history.summary
        outcome.first_debate = history.first_debate
        argued = [item for item in self.sorted_items() if not self.ids.is_settled(item.id)]
        saw = [*source_seen(went), *(name for told in outcome.disclosure.earlier for name in told.saw)]
        for item in argued:
            item.raised_in, item.saw = len(history.seen) + 1, list(dict.fromkeys(saw))
        outcome.premises = self.premises.finish(argued)

        updates = [update for _, reply in sorted(self._services.checks.items()) for update in reply.earlier]
        carried = self.earlier.carry({item.id for item in argued}, updates)
        outcome.fixed = [item for item in carried if item.status in (Status.FIXED, Status.REPLACED)]
        self.items[:] = [*argued, *(item for item in carried if item not in outcome.fixed)]
        outcome.seen = self.earlier.seen.with_files(went.files)
        place_edits(outcome.all_items, went.design)
        if went.held_to:
            outcome.requirements = with_breaches(outcome.requirements, self.items, went)
        taken_up = {update.id for update in updates} | self.ids.continued
        if outcome.status == "complete" and (ignored := [id for id in self.earlier.answered if id not in taken_up]):
            self.warn(f"No model took up the answer to {', '.join(ignored)}.")

    def _record_statuses(self) -> dict[str, str]:
        records = self._lookups.scope_files.records if self._lookups.scope_files else []
        return {record.path: "" if record.binds else record.status or "ended" for record in records}

    def _doubts(self, reply: Reply, has_checks: bool) -> list[str]:
        scope_files = self._lookups.scope_files
        binding = [record.path for record in scope_files.records if record.binds] if scope_files else []
        if self.material.held_to:
            binding += [file.path for file in self.material.files if file.kind in ("brief", "record")]
        problems = check_conflicts(reply, binding)
        if has_checks and isinstance(reply, Checks):
            updated = {update.id for update in reply.earlier}
            problems += [
                f"{id} was answered, so `earlier` needs an entry for it"
                for id in self.earlier.answered
                if id not in updated
            ]
        return problems

    def _admit(self, entry: JournalEntry) -> None:
        if entry.shared:
            files = self._read_lines(entry.shared)
            if fingerprint_lines(files) != entry.shared_hash:
                raise InputError("The lines that your agent quoted have changed.", "Restore them, or debate again.")
            self._lookups.join([file.model_copy(update={"from_agent": True}) for file in files])
        if isinstance(note := (entry.reply or {}).get("note"), str) and note.strip():
            self.outcome.agent_notes.append(cut(note.strip(), MAX_TEXT))

    def _render(self, step: str, /, **facts: Any) -> str:
        known = {"terms": self.terms, "material": self.material, "earlier": self.earlier}
        return render_prompt(self.terms.mode, step, lookups=self._lookups, **known, **facts)

    def _typed(self, text: str) -> str:
        return cut(self._redactor.scrub(text).strip(), MAX_TEXT)
