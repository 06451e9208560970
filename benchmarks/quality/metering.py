"""What each call cost. A debate adds usage up by seat, and the baseline needs its opening round apart."""

from dataclasses import dataclass

from reviewbot.debate.session import Call, Channel, Completion, Session
from reviewbot.model.outcome import Usage
from reviewbot.route import Route


@dataclass
class Charge:
    step: str
    usage: Usage
    prompt_bytes: int


@dataclass
class MeteredChannel:
    channel: Channel
    charges: list[Charge]

    @property
    def route(self) -> Route:
        return self.channel.route

    def open(self) -> Session:
        return _MeteredSession(self.channel.open(), self.charges)


@dataclass
class _MeteredSession:
    session: Session
    charges: list[Charge]

    def send(self, call: Call) -> Completion:
        charge = Charge(call.step, Usage(), len(call.prompt.encode()))  # stays unknown if the call fails
        self.charges.append(charge)
        answer = self.session.send(call)
        charge.usage = answer.usage
        return answer
