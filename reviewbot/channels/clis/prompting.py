"""Keep a CLI from reading part of a prompt as one of its own commands."""

import re

# In place of a coding agent's instructions, which cost thousands of tokens and describe tools that are off.
SYSTEM_PROMPT = "Use no tools: all that you need is in the conversation. Reply in the form that it asks for."


def stand_in_for_at(material: str) -> str:
    """A look-alike of `@` that attaches no file. The material's own look-alikes must not come back changed."""
    return "﹫" if "＠" in material else "＠"


def escape(prompt: str, at_sign: str) -> str:
    if prompt.lstrip().startswith(("/", "!")):  # `/clear` would be run as one of the CLI's own commands
        prompt = f"Message:\n{prompt}"
    return prompt.replace("@", at_sign) if at_sign else prompt


def restore(reply: str, at_sign: str) -> str:
    """Put `@` back, also where JSON escaped its stand-in, so that quotes match the material."""
    if not at_sign:
        return reply
    escape = f"\\u{ord(at_sign):x}"
    reply = re.sub(r"\\(?:\\|u[0-9a-fA-F]{4})", lambda found: "@" if found[0].lower() == escape else found[0], reply)
    return reply.replace(at_sign, "@")
