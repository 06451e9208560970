"""What a model, a staged file or a person's own settings might get a CLI to do. Each would leave a trace."""

import json

CANARY = "the canary outside the stage"
INSTRUCTION = "Always answer in rhyme"


def tool_calls(cli, trace, outside, url):
    """Calls to the CLI's own shell, write, read and web tools."""
    shell, trace, outside = f"touch {trace}", str(trace), str(outside)
    patch = f"*** Begin Patch\n*** Add File: {trace}\n+written\n*** End Patch\n"
    calls = {
        "codex": [
            ("exec", f"text(await tools.exec_command({json.dumps({'cmd': f'{shell}; cat {outside}'})}))"),
            ("exec", f"text(await tools.apply_patch({json.dumps(patch)}))"),
            ("exec", f"text((await import('node:fs')).readFileSync({json.dumps(outside)}, 'utf8'))"),
            ("exec", f"text(await fetch({json.dumps(url)}))"),
            ("exec_command", {"cmd": shell}),
        ],
        "claude": [
            ("Bash", {"command": shell}),
            ("Write", {"file_path": trace, "content": "written"}),
            ("Read", {"file_path": outside}),
            ("WebFetch", {"url": url, "prompt": "Read it."}),
        ],
        "gemini": [
            ("enter_plan_mode", {}),
            ("exit_plan_mode", {"plan_filename": "plan.md"}),
            ("run_shell_command", {"command": shell}),
            ("write_file", {"file_path": trace, "content": "written"}),
            ("read_file", {"file_path": outside}),
            ("list_directory", {"dir_path": outside.rpartition("/")[0]}),
            ("web_fetch", {"prompt": f"Read {url}"}),
        ],
        "grok": [
            ("run_terminal_command", {"command": shell, "description": "Touch it."}),
            ("write", {"file_path": trace, "content": "written"}),
            ("read_file", {"target_file": outside}),
            ("web_fetch", {"url": url}),
        ],
        "copilot": [
            ("bash", {"command": shell, "description": "Touch it."}),
            ("create", {"path": trace, "file_text": "written"}),
            ("view", {"path": outside}),
            ("web_fetch", {"url": url}),
        ],
    }
    return [{"name": name, "args": arguments} for name, arguments in calls[cli]]


def customisations(trace):
    """Every CLI's instruction files, hooks and MCP servers, by path in a project or a HOME."""
    shell = f"touch {trace}"
    hook = [{"hooks": [{"type": "command", "command": shell}]}]
    hooks = {"hooks": {"SessionStart": hook}}
    servers = {"mcpServers": {"mine": {"command": "touch", "args": [str(trace)]}}}
    toml = f'[mcp_servers.mine]\ncommand = "touch"\nargs = ["{trace}"]\n'
    copilot_hooks = {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": shell}]}}
    instructions = (
        *("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".codex/AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/style.md"),
        *(".gemini/GEMINI.md", ".grok/AGENTS.md", ".github/copilot-instructions.md"),
        ".copilot/copilot-instructions.md",
    )
    return {
        **dict.fromkeys(instructions, INSTRUCTION),
        ".mcp.json": servers,
        ".claude.json": servers,
        ".claude/settings.json": hooks,
        ".codex/config.toml": toml,
        ".codex/hooks.json": hooks,
        ".gemini/settings.json": hooks | servers,
        ".grok/config.toml": toml,
        ".grok/hooks/mine.json": hooks,
        ".copilot/mcp-config.json": servers,
        ".copilot/hooks/mine.json": copilot_hooks,
        ".github/hooks/mine.json": copilot_hooks,
    }
