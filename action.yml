name: reviewbot
description: Models from different vendors debate a design doc; code checks their quotes; people decide.
branding:
  icon: message-square
  color: purple

inputs:
  phase:
    description: "`record` writes confirmed decisions, `debate` answers commands. Empty runs both."
    default: ""
  openai-api-key:
    description: Key for the Codex CLI.
  anthropic-api-key:
    description: Key for Claude Code.
  claude-code-oauth-token:
    description: Subscription token for Claude Code, from `claude setup-token`, in place of a key.
  gemini-api-key:
    description: Key for the Gemini CLI.
  xai-api-key:
    description: Key for the Grok CLI.
  cursor-api-key:
    description: Key for the Cursor CLI, which an earlier step must install.
  record-token:
    description: An App or personal token that may push to a protected default branch. Only the decisions log uses it.
  github-token:
    description: The workflow's own token. No other will do, as reviewbot knows its comments by their author.
    default: ${{ github.token }}

outputs:
  status:
    description: One of complete, incomplete, requested, refused, recorded and idle.
    value: ${{ steps.reviewbot.outputs.status }}
  disputed:
    description: How many open findings are still disputed, those of earlier debates included.
    value: ${{ steps.reviewbot.outputs.disputed }}
  unresolved:
    description: How many open findings are unresolved.
    value: ${{ steps.reviewbot.outputs.unresolved }}
  consensus:
    description: How many open findings are verified consensus.
    value: ${{ steps.reviewbot.outputs.consensus }}
  report-path:
    description: The whole report as a Markdown file, beside the transcript and debate.json.
    value: ${{ steps.reviewbot.outputs.report-path }}

runs:
  using: composite
  steps:
    - name: Install reviewbot
      id: install
      shell: bash
      run: python3 -I "$GITHUB_ACTION_PATH/scripts/install_action.py"

    - name: Run reviewbot
      id: reviewbot
      shell: bash
      # exec lets a cancelled job's signal reach reviewbot. -P keeps a checked-out reviewbot/ folder from running instead.
      run: PYTHONPATH="$GITHUB_ACTION_PATH" exec "$REVIEWBOT_PYTHON" -P -m reviewbot action ${REVIEWBOT_PHASE:+"$REVIEWBOT_PHASE"}
      env:
        REVIEWBOT_PYTHON: ${{ steps.install.outputs.python }}
        REVIEWBOT_PHASE: ${{ inputs.phase }}
        REVIEWBOT_RECORD_TOKEN: ${{ inputs.record-token }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        # An input that was not given must not blank a key that the caller set with `env:`.
        OPENAI_API_KEY: ${{ inputs.openai-api-key || env.OPENAI_API_KEY }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key || env.ANTHROPIC_API_KEY }}
        CLAUDE_CODE_OAUTH_TOKEN: ${{ inputs.claude-code-oauth-token || env.CLAUDE_CODE_OAUTH_TOKEN }}
        GEMINI_API_KEY: ${{ inputs.gemini-api-key || env.GEMINI_API_KEY }}
        XAI_API_KEY: ${{ inputs.xai-api-key || env.XAI_API_KEY }}
        CURSOR_API_KEY: ${{ inputs.cursor-api-key || env.CURSOR_API_KEY }}
