"""Globs, the deny list, and finding the file that a person named."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from pathspec import GitIgnoreSpec

from reviewbot.errors import ConfigError, InputError, suggest
from reviewbot.material.git import Change, Entry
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


def matcher(globs: Iterable[str], key: str) -> Matcher:
    """Whether a path matches `globs`, read as in .gitignore but in any case. `key` is their configuration key."""
    lines = [_composed(glob).lower() for glob in globs]
    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as error:
        raise ConfigError(
            f"`{key}` holds a glob that cannot be read ({error}).", "Write it as in .gitignore."
        ) from None
    # Trying every glob is slow, and most paths lack the plain text that each glob needs.
    cue = re.compile("|".join(re.escape(_plain_part(line)) for line in lines))

    def matches(path: str) -> bool:
        path = _composed(path).lower()
        return bool(lines and cue.search(path)) and spec.match_file(path)

    return matches


def deny_list(extra: Iterable[str]) -> Matcher:
    """Two lists, so that a `!` in the configuration cannot take anything off the built-in one."""
    built_in, configured = matcher(DENIED.split(), "deny"), matcher(extra, "deny")
    return lambda path: built_in(path) or configured(path)


def named(source: Source, typed: str) -> Entry:
    """What stands at a typed path. Raises InputError, with the nearest name, if that is nothing or a folder."""
    if "\0" in typed or len(typed) > _LONGEST_PATH:
        raise InputError(f"There is no `{typed[:100]}`.", "Check the path.")
    path = source.locate(typed)
    spellings = dict.fromkeys((path, _composed(path), unicodedata.normalize("NFD", path)))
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
    """What `flag` with these globs offers. As in .gitignore, a glob that starts with `!` takes files out."""
    one, everything = _OFFERED_BY[flag]
    by_path = {change.path: change for change in changes}
    chosen = set(by_path) if all(glob.startswith("!") for glob in globs) else set()
    for typed in globs:
        glob = typed.removeprefix("!")
        exact = posixpath.normpath(posixpath.join(source.locate("."), glob))
        found = {exact} if exact in by_path else _matches(source, glob, changes)
        if not found and glob == typed:
            folders = {posixpath.dirname(path) for path in by_path} - {""}
            advice = _nearest(source, exact, [*by_path, *folders]) or f"Use `{flag}` alone to offer {everything}."
            raise InputError(f"No {one} matches `{typed}`.", advice)
        chosen = chosen | found if glob == typed else chosen - found
    return [change for change in changes if change.path in chosen]


def _matches(source: Source, glob: str, changes: Sequence[Change]) -> set[str]:
    if "/" in glob.rstrip("/") or glob.rstrip("/") in (".", ".."):
        path = source.locate(glob)
    else:  # a bare name matches at any depth
        path = posixpath.normpath(f"{source.locate('.')}/**/{glob}")
    if path == ".":
        return {change.path for change in changes}
    try:
        # The second reading is for folders whose names look like globs, such as app/[id].
        spec = GitIgnoreSpec.from_lines(["/" + _composed(path), "/" + _composed(path).replace("[", r"\[")])
    except (ValueError, re.error):
        raise InputError(f"`{glob}` is not a glob.", "Write it as in .gitignore, such as `src/**/*.py`.") from None
    return {
        change.path
        for change in changes
        if any(spec.match_file(_composed(entry.path)) for entry in (change.old, change.new) if entry)
    }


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


def _plain_part(glob: str) -> str:
    """Text that every path holds which `glob` matches."""
    return "" if re.search(r"[\[\\]", glob) else max(re.split(r"[*?/!\s]", glob), key=len)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
