"""The deny list, and finding the files that a person named with a path or a glob."""

import posixpath
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence

from reviewbot.errors import ConfigError, InputError, suggest
from reviewbot.material.git import Change, Entry
from reviewbot.material.globs import choices, compile_globs
from reviewbot.material.sources import Source

DENIED = (
    ".env .env.* *.env .envrc .dev.vars *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.gpg "
    "*.ovpn id_rsa* id_dsa* id_ecdsa* id_ed25519* .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .s3cfg "
    ".git-credentials .dockercfg .vault-token *.tfstate *.tfstate.* *.tfvars *.tfvars.json kubeconfig *.kubeconfig "
    "credentials.json .credentials.json credentials.toml secrets.json secrets.yml secrets.yaml secrets.toml "
    "client_secret*.json service-account*.json .*_history .git .ssh/ .aws/ .gnupg/ .kube/ **/.docker/config.json "
    "**/.codex/auth.json"
)
_LONGEST_PATH = 4_096
_MOST_COMPARED = 2_000
_OFFERED_BY = {"--diff": ("changed file", "every change"), "--lookup": ("file", "the whole repository")}

Matcher = Callable[[str], bool]


def matcher(globs: Iterable[str], key: str, *, braces: bool = True) -> Matcher:
    """Whether a path matches the globs of the configuration key `key`."""
    try:
        return compile_globs(globs, braces=braces)
    except ValueError as error:
        cause = f"`{key}` holds a glob that cannot be read ({error})."
        raise ConfigError(cause, "Write it as in .gitignore.") from None


def deny_list(extra: Sequence[str]) -> Matcher:
    """A `!` in the configuration takes nothing off the built-in list, and braces only ever deny more."""
    built_in, configured = compile_globs(DENIED.split(), validate=False), matcher(extra, "deny")
    without_braces = matcher(extra, "deny", braces=False)
    return lambda path: built_in(path) or configured(path) or without_braces(path)


def named(source: Source, typed: str) -> Entry:
    """What stands at a typed path. Raises InputError, with the nearest name, if that is nothing or a folder."""
    if "\0" in typed or len(typed) > _LONGEST_PATH:
        raise InputError(f"There is no `{typed[:100]}`.", "Check the path.")
    path = source.locate(typed)
    spellings = dict.fromkeys((path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path)))
    entry = next(filter(None, map(source.find, spellings)), None)
    if path == "." or (entry and entry.kind == "folder"):
        inside = (other for other in source.paths() if posixpath.dirname(other) == path)
        advice = _nearest(source, f"{path}/README.md", inside)
        raise InputError(f"`{typed}` is a folder.", advice or "Name a file in it.")
    if entry is None:
        where = " in the pull request's head commit" if source.is_pull_request else ""
        raise InputError(f"There is no `{typed}`{where}.", _nearest(source, path, source.paths()) or "Check the path.")
    return entry


def matching(source: Source, changes: Sequence[Change], globs: Sequence[str], flag: str = "--diff") -> list[Change]:
    """What `flag` with these globs offers. One that starts with `!` takes files out. A file's path means that file."""
    one, everything = _OFFERED_BY[flag]
    paths = {change.path for change in changes}
    chosen = set(paths) if all(glob.startswith("!") for glob in globs) else set()
    for glob in globs:
        exact = literal_path(source, glob)
        if glob.startswith("!"):
            chosen -= _matches(source, glob[1:], changes)
        elif found := {exact} & paths or _matches(source, glob, changes):
            chosen |= found
        else:
            folders = {posixpath.dirname(path) for path in paths} - {""}
            advice = _nearest(source, exact, sorted(paths | folders)) or f"Use `{flag}` alone to share {everything}."
            raise InputError(f"No {one} matches `{glob}`.", advice)
    return [change for change in changes if change.path in chosen]


def excluded(source: Source, paths: Collection[str], globs: Sequence[str]) -> set[str]:
    """Those of `paths` that a glob with `!` takes out, and that no later glob puts back."""
    files, taken_out = [Change(path, None, Entry(path)) for path in paths], set[str]()
    for glob in globs:
        found = _matches(source, glob.removeprefix("!"), files)
        taken_out = taken_out | found if glob.startswith("!") else taken_out - found
    return taken_out


def literal_path(source: Source, typed: str) -> str:
    """The path that a glob is, if none of its characters is special."""
    return posixpath.normpath(posixpath.join(source.locate("."), typed))


def _matches(source: Source, glob: str, changes: Sequence[Change]) -> set[str]:
    try:
        paths = [_from_the_top(source, one) for one in choices(glob)]
        # The second reading is for folders whose names look like globs, such as app/[id].
        readings = [f"/{reading}" for path in paths for reading in (path, path.replace("[", r"\["))]
        matches = compile_globs(readings, braces=False)
    except ValueError as error:
        advice = "Write it as in .gitignore, such as `src/**/*.py`."
        raise InputError(f"`{glob}` is not a glob that can be read ({error}).", advice) from None
    exact = literal_path(source, glob)
    return {
        change.path
        for change in changes
        if "." in paths
        or change.path == exact
        or any(matches(entry.path) for entry in (change.old, change.new) if entry)
    }


def _from_the_top(source: Source, glob: str) -> str:
    if "/" in glob.rstrip("/") or glob.rstrip("/") in (".", ".."):
        return source.locate(glob)
    return posixpath.normpath(f"{source.locate('.')}/**/{glob}")  # a bare name matches at any depth


def _nearest(source: Source, path: str, paths: Iterable[str]) -> str:
    name = posixpath.basename(path).lower()
    # Comparing is slow, so in a large project only the paths that begin or end most like this one compete.
    ranked = sorted(paths, key=lambda other: -_shared(other, path) - _shared(other[::-1], path[::-1]))[:_MOST_COMPARED]
    namesakes = [other for other in ranked if posixpath.basename(other).lower() == name]
    if len(namesakes) == 1:
        return f"Did you mean `{source.as_typed(namesakes[0])}`?"
    return suggest(source.as_typed(path), map(source.as_typed, ranked))


def _shared(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one, other]))
