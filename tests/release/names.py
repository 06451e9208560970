"""What a program can rely on in a module: its public names, their members and the arguments that each takes."""

import dis
import inspect


def arguments_of(thing):
    """Such as `path line= *, limit= **more`, or None for what cannot be called."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}
    return " ".join(f"{marks.get(p.kind.name, '')}{p.name}{'=' * (p.default is not p.empty)}" for p in parameters)


def members_of(cls):
    """Methods, properties, constants and fields, with those that it inherits from our own classes."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("reviewbot")]
    names = {name for base in ours for name in (*vars(base), *vars(base).get("__annotations__", {}))}
    public = sorted(name for name in names if not name.startswith(("_", "model_")))
    return {name: arguments_of(m) if inspect.isroutine(m := getattr(cls, name, None)) else None for name in public}


def describe(name, thing):
    if not inspect.isclass(thing):
        return {name: arguments_of(thing) if inspect.isfunction(thing) else None}
    members = {f"{name}.{member}": arguments for member, arguments in members_of(thing).items()}
    if hasattr(thing, "model_fields"):
        fields = thing.model_fields.items()
        return {name: " ".join(f":{key}{'=' * (not field.is_required())}" for key, field in fields), **members}
    return {name: arguments_of(thing), **members}


def still_takes(released, now):
    """Every call that the released arguments allowed still binds, and to the same names."""
    old, new = released.split(), now.split()
    in_order = [[word.rstrip("=") for word in words if word[0] not in ":*"] for words in (old, new)]
    needed = [{word.lstrip(":") for word in words if word[0] != "*" and word[-1] != "="} for words in (old, new)]
    named = [{word.strip(":=") for word in words} for words in (old, new)]
    return in_order[1][: len(in_order[0])] == in_order[0] and needed[1] <= needed[0] and named[0] <= named[1]


def attributes_of(kind):
    """What an instance has: the class's members, and whatever its methods set."""
    methods = [method for base in kind.__mro__ for method in vars(base).values() if inspect.isfunction(method)]
    stored = (step.argval for method in methods for step in dis.get_instructions(method) if step.opname == "STORE_ATTR")
    return {*dir(kind), *getattr(kind, "model_fields", ()), *getattr(kind, "__dataclass_fields__", ()), *stored}
