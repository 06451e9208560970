"""What a route is given, and how it is found."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import unquote

ROUTES = []
_MAY_HOLD_SLASHES = {"path", "ref", "branch", "basehead"}


class Refusal(Exception):
    def __init__(self, status, message, **details):
        self.status, self.reply = status, {"message": message, "status": str(status), **details}


def invalid(resource, **error):
    return Refusal(422, "Validation Failed", errors=[{"resource": resource, "code": "custom", **error}])


def found(thing, message="Not Found"):
    if thing is None:
        raise Refusal(404, message)
    return thing


@dataclass
class Call:
    """One request, as kept in `hub.requests`. Its `path` is relative to the repository, as in /issues/1/comments."""

    method: str
    path: str
    query: dict
    body: dict | None
    user: str | None
    is_git: bool
    wants: tuple = ()  # the objects that git asked for
    status: int | None = None  # None when the connection was dropped
    next_page: int | None = field(default=None, repr=False)

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def is_write(self):
        return self.body["query"].startswith("mutation") if self.path == "/graphql" else self.method != "GET"

    def page(self, items):
        size, number = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        self.next_page = number + 1 if len(items) > number * size else None
        return items[(number - 1) * size : number * size]


@dataclass
class Route:
    method: str
    template: str
    pattern: re.Pattern
    answer: Callable

    @property
    def name(self):
        return f"{self.method} {self.template}"


def route(method, path, routes=ROUTES):
    """Register `answer(hub, call, *parts of the path)`, which returns a reply or (status, reply)."""
    pattern = re.compile(re.sub(r"{(\w+)}", lambda m: "(.*)" if m[1] in _MAY_HOLD_SLASHES else "([^/]+)", path))

    def register(answer):
        routes.append(Route(method, "/repos/{owner}/{repo}" + path, pattern, answer))
        return answer

    return register


def match(routes, call):
    for candidate in routes:
        if candidate.method == call.method and (parts := candidate.pattern.fullmatch(call.path)):
            return candidate, [unquote(part) for part in parts.groups()]
    raise NotImplementedError(f"The loopback GitHub has no route for {call}")
