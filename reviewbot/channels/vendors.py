"""Who made a model, and who serves it. Two routes to one maker are one vendor, however it is spelled."""

import re

# A maker, other names for it, and how its models' names begin.
_MAKERS = (
    ("openai", "chatgpt codex azure-openai", r"gpt|chatgpt|codex|o[1-9](?![\w])"),
    ("anthropic", "claude claude-code", r"claude|opus|sonnet|haiku|fable"),
    ("google", "gemini deepmind google-deepmind vertex", r"gemini|(code)?gemma"),
    ("xai", "grok spacexai", r"grok"),
    ("meta", "meta-llama facebook llama", r"(code)?llama"),
    ("mistral", "mistralai", r"(mis|mix|minis|codes|devs|magis|pix)tral"),
    ("alibaba", "qwen alibaba-cloud", r"qwen|qwq"),
    ("deepseek", "deepseek-ai", r"deepseek"),
    ("moonshot", "moonshotai kimi", r"kimi"),
    ("zhipu", "zai zai-org zhipuai", r"(chat)?glm"),
    ("minimax", "minimaxai", r"minimax"),
    ("microsoft", "", r"phi(?![a-z])|mai-"),
    ("ibm", "ibm-granite", r"granite"),
    ("nvidia", "", r"nemotron"),
    ("cohere", "coherelabs", r"command-[ar]"),
    ("amazon", "aws", r"nova-"),
    ("allenai", "ai2", r"olmo"),
    ("huggingface", "huggingfacetb", r"smollm"),
    ("cursor", "anysphere", r"composer"),
)
_OWN_HOSTS = {
    "openai": ("api.openai.com", "chatgpt.com"),
    "anthropic": ("api.anthropic.com",),
    "google": ("generativelanguage.googleapis.com",),
    "xai": ("api.x.ai",),
    "mistral": ("api.mistral.ai",),
    "deepseek": ("api.deepseek.com",),
    "moonshot": ("api.moonshot.ai",),
    "cohere": ("api.cohere.ai", "api.cohere.com"),
    "cursor": ("cursor.sh",),
}
# As browsers and the CLIs read an address, where a backslash ends the host too.
_AUTHORITY = re.compile(r"(?:\w+://)?(?:[^/\\?#]*@)?(?P<host>(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)(?:[/\\?#].*)?")

_AZURE = re.compile(r"\A[^?]*(\.azure\.(com|us|cn)(/|\Z)|/openai/deployments/)|[?&]api-version=")


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def canonical(vendor: str) -> str:
    """One spelling for `xAI`, `x-ai` and `Grok`. A name that we do not know is only lower-cased."""
    for maker, aliases, _ in _MAKERS:
        if _bare(vendor) in map(_bare, (maker, *aliases.split())):
            return maker
    return " ".join(vendor.casefold().split())


def maker_of(model: str) -> str | None:
    """The family named first wins, so `deepseek-r1-distill-qwen` is DeepSeek's."""
    name = model.casefold().rpartition("/")[2]
    found = [
        (match.start(), maker) for maker, _, start in _MAKERS if (match := re.search(rf"(?<![a-z])({start})", name))
    ]
    return min(found)[1] if found else None


def host_of(address: str) -> str:
    """Its host and port, and nothing that could be a credential."""
    found = _AUTHORITY.fullmatch(address.lower())
    return found["host"].removesuffix(":443") if found else "an address that is not valid"


def is_azure(address: str) -> bool:
    return bool(_AZURE.search(address))


def foreign_host(address: str, vendor: str) -> str:
    """The host of `address`, unless that is the vendor's own service."""
    return "" if not address or (host := host_of(address)) in _OWN_HOSTS.get(vendor, ()) else host
