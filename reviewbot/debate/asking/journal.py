"""Every finished call, as it arrives. A debate that is given them again pays only for what is left."""

import hashlib
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any, Literal

from pydantic import Field

from reviewbot.config import Role
from reviewbot.debate.events import Person
from reviewbot.errors import Fault, InputError
from reviewbot.model.disclosure import StagedFile
from reviewbot.model.outcome import Usage
from reviewbot.route import Route
from reviewbot.value import Value

PERSON = "person"  # the seat of whoever is watching
RECIPIENT = "recipient"  # the seat of an entry that is no call, and only says what was sent, or to which route


class JournalEntry(Value):
    """Nothing in it is trusted: a reply goes through every check again."""

    seat: str
    step: str
    round: int = 0
    role: Role | None = None
    route: Route | None = None
    model: str = ""  # as the channel reported it
    reply: dict[str, Any] | None = None  # scrubbed
    problem: str = ""  # why there is no reply
    failed: Fault | Literal["gave-up"] | None = None
    usable: bool = True
    usage: Usage = Field(default_factory=Usage)
    seconds: float = 0
    elapsed: float = 0  # of the whole debate, in seconds
    shared: list[tuple[str, int, int]] = []  # the lines that an agent's reply quotes, which a person approved
    shared_hash: str = ""


class MismatchError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The saved replies do not fit this debate's steps. They may have been edited.",
            "Start a new debate.",
        )


class Journal:
    def __init__(
        self, entries: Iterable[JournalEntry] = (), save: Callable[[JournalEntry], None] = lambda entry: None
    ) -> None:
        self.entries, self._save = list(entries), save
        self._waiting: defaultdict[tuple[str, str, int], deque[JournalEntry]] = defaultdict(deque)
        for entry in self.entries:
            self._waiting[entry.seat, entry.step, entry.round].append(entry)
        self._lock = threading.RLock()
        self._failure: JournalEntry | None = None

    @property
    def is_replaying(self) -> bool:
        return any(waiting for key, waiting in tuple(self._waiting.items()) if key[0] not in (PERSON, RECIPIENT))

    @property
    def spoken(self) -> dict[Role, Route]:
        """The roles that must keep their route."""
        return {entry.role: entry.route for entry in self.entries if entry.role and entry.route and entry.usable}

    @property
    def recipients(self) -> list[Route]:
        """Also those whose only call failed, or was under way when the run was killed."""
        return [entry.route for entry in self.entries if entry.seat == RECIPIENT and entry.route]

    def sending_to(self, route: Route) -> None:
        with self._lock:
            if route not in self.recipients:
                self._append(JournalEntry(seat=RECIPIENT, step="sent", route=route, usable=False))

    def rewound(self) -> "Journal":
        """One that also replays what was written to this one."""
        return Journal(self.entries, self._save)

    def holds(self, seat: str, step: str, round: int) -> bool:
        return bool(self._waiting.get((seat, step, round)))

    def went_past(self, seat: str, step: str, round: int) -> bool:
        """Whether it holds a later step and nothing more of this one, so that no call is missing here."""
        later = (key for key, waiting in tuple(self._waiting.items()) if waiting and key[0] not in (PERSON, RECIPIENT))
        return not self.holds(seat, step, round) and any(key[1:] != (step, round) for key in later)

    def replay(self, seat: str, step: str, round: int) -> JournalEntry | None:
        """What this call brought last time, if it was made."""
        waiting = self._waiting.get((seat, step, round))
        return waiting.popleft() if waiting else None

    def write(self, entry: JournalEntry) -> None:
        """A failed call is saved only by `keep_failure`. One that ends the debate is made again on resuming."""
        if entry.failed:
            self._failure = entry
        else:
            self._append(entry)

    def keep_failure(self) -> None:
        """The debate goes on despite the last failed call, so a replay must fail there too."""
        if self._failure:
            self._append(self._failure)
        self._failure = None

    def _append(self, entry: JournalEntry) -> None:
        with self._lock:
            self.entries.append(entry)
            self._save(entry)


class RememberedPerson:
    """What a person said is replayed too. They are asked again only once the journal has run out."""

    def __init__(self, person: Person, journal: Journal, scrub: Callable[[str], str]) -> None:
        self._person, self._journal, self._scrub = person, journal, scrub
        self._count = 0
        self._replayed: list[str] = []

    def answer(self, question: str) -> str:
        return "".join(self._said("answer", lambda: [self._person.answer(question)]))

    def agrees(self, question: str) -> bool:
        return bool(self._said("agrees", lambda: ["yes"] * self._person.agrees(question)))

    def interjections(self) -> list[str]:
        return self._said("interjections", self._person.interjections)

    def _said(self, step: str, ask: Callable[[], list[str]]) -> list[str]:
        self._count += 1
        if entry := self._journal.replay(PERSON, step, self._count):
            said = [self._scrub(str(text)) for text in (entry.reply or {}).values()]
            self._replayed += said * (step == "interjections")  # their files are still in the folder
            return said
        if self._journal.is_replaying:
            return []
        if said := [text for text in map(self._scrub, ask()) if text and text not in self._replayed]:
            reply = {str(number): text for number, text in enumerate(said)}
            self._journal.write(JournalEntry(seat=PERSON, step=step, round=self._count, reply=reply))
        return said


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def fingerprint_lines(files: Iterable[StagedFile]) -> str:
    return fingerprint(repr([(file.path, file.lines) for file in files]))
