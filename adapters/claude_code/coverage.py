"""What pii covers in Claude Code, with the gateway and without it."""

from typing import NamedTuple

from pii.core.setup import Coverage

RESTART = "Restart any Claude Code that is running."

WITH_GATEWAY = Coverage(
    covers="every request to the model",
    costs=("Remote Control is off, and an organisation's server-managed settings are not fetched.",),
    uncovered=(
        "runs with --restricted, or with --setting-sources that leave out this scope",
        "the domain name in WebFetch's safety check",
    ),
    steps=(RESTART,),
)


class Channel(NamedTuple):
    """Whether a way to the model is covered without the gateway. Tests hold this against the real host."""

    name: str
    personal: bool = True
    """With an API key, or a Pro or Max login."""
    organisation: bool = True
    """With a Team or Enterprise login or managed settings, which limit what a user's mod may rewrite."""
    hooks_alone: bool = False
    """When the mod is not running."""


CHANNELS = (
    Channel("typed prompts", hooks_alone=True),
    Channel("pasted pictures", hooks_alone=True),
    Channel("tool results", hooks_alone=True),
    Channel("pictures that a tool returns", hooks_alone=True),
    Channel("PDFs that a tool reads", hooks_alone=True),
    Channel("errors of tools"),
    Channel("@file attachments"),
    Channel("output of !commands"),
    Channel("text typed after /compact"),
    Channel("descriptions of MCP tools"),
    Channel("instructions of MCP servers", organisation=False),
    Channel("CLAUDE.md", organisation=False),
    Channel("skills", organisation=False),
    Channel("git user, branch, status and commits", organisation=False),
    Channel("the account's email address", organisation=False),
    Channel("the path of the home folder", personal=False, organisation=False),
    Channel("--append-system-prompt", personal=False, organisation=False),
    Channel("token counts (/context sends CLAUDE.md and skills)", personal=False, organisation=False),
    Channel("auto mode's safety check (folder, branch, remotes, rules)", personal=False, organisation=False),
)

_ALSO_UNCOVERED = (
    "parameter descriptions of MCP tools, and the metadata of a pasted picture",
    "what a conversation took in before pii was installed, or while it was paused",
    "runs with --bare, --safe-mode or --restricted",
)


def without_gateway(organisation: bool | None) -> Coverage:
    """`organisation` is None where the login cannot be told."""
    condition = " (with a Team or Enterprise login)" if organisation is None else ""
    always = [channel.name for channel in CHANNELS if not channel.personal]
    by_login = [
        channel.name + condition
        for channel in CHANNELS
        if channel.personal and not channel.organisation and organisation is not False
    ]
    return Coverage(
        covers="prompts, attachments and tool results, through the mod and hooks",
        uncovered=(*by_login, *always, *_ALSO_UNCOVERED),
        costs=(
            "In auto mode, a call that holds a placeholder is refused. Other permission modes restore it.",
        ),
        steps=(RESTART,),
    )
