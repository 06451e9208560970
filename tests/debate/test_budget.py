import pytest

from reviewbot.config import Budget
from reviewbot.debate.asking.budget import Meter
from reviewbot.debate.session import Completion
from reviewbot.errors import DebateError
from reviewbot.model.outcome import Usage
from reviewbot.route import Route
from tests.support.models import HANG


def spend(meter, **usage):
    meter.begin_call()
    meter.end_call("attacker", Route(name="red", vendor="acme"), 1.0, Completion("", Usage(**usage)))


@pytest.mark.parametrize("limit", [{"calls": 2}, {"tokens": 150}, {"dollars": 0.5}])
def test_the_call_that_crosses_a_limit_is_kept_and_the_next_is_refused(limit):
    meter = Meter(Budget(**limit), most_calls=8)
    spend(meter, tokens=100, dollars=0.25)
    spend(meter, tokens=100, dollars=0.25)

    with pytest.raises(DebateError, match=f"budget.{next(iter(limit))}"):
        meter.begin_call()
    assert meter.seats[0].usage == Usage(tokens=200, dollars=0.5)


def test_the_announced_number_of_calls_is_a_limit_too():
    meter = Meter(Budget(), most_calls=1)
    spend(meter)

    with pytest.raises(DebateError, match="limit of 1 calls"):
        meter.begin_call()


def test_an_unknown_cost_is_not_zero():
    meter = Meter(Budget(dollars=1), most_calls=8)
    spend(meter, tokens=100, dollars=0.25)
    spend(meter, tokens=100)

    assert meter.seats[0].usage == Usage(tokens=200, dollars=None)


def test_minutes_cut_a_hanging_call_short(desk, models):
    desk.configure(tail="[budget]\nminutes = 0.005\n")
    models.script(attack=[HANG])
    run = desk.debate()

    assert run.code == 1
    assert "`budget.minutes` is 0.005" in run.err
