"""What pii covers in Claude Code, with the gateway and without it."""

from pii.core.setup import Coverage

RESTART = "Restart any Claude Code that is running."

WITH_GATEWAY = Coverage(
    covers="every request to the model",
    costs=(
        "Remote Control is off, and an organisation's server-managed settings are not fetched.",
        "Claude Code may hold back a 1M context window or on-demand tool loading behind a custom address.",
    ),
    uncovered=(
        "runs with --restricted, or with --setting-sources that leave out this scope",
        "the domain name in WebFetch's safety check",
    ),
    steps=(RESTART,),
)

UNCOVERED_WITHOUT_GATEWAY = (
    "the path of the home folder, which stays readable",
    "pictures and PDFs attached to a prompt",
    "text typed after /compact",
    "token counts (/context sends CLAUDE.md)",
    "auto mode's safety check (folder, branch, remotes, permission rules)",
    "runs with --bare, --safe-mode or --restricted",
)

# Team and Enterprise logins, and managed settings, keep a user's mod from rewriting these.
UNCOVERED_IN_ORGANISATIONS = (
    "@file attachments",
    "CLAUDE.md and skills",
    "git user, branch, status and commits",
    "the account's email address",
)


def without_gateway(organisation: bool | None) -> Coverage:
    """`organisation` is None where the login cannot be told."""
    condition = "" if organisation else " (with a Team or Enterprise login)"
    more = () if organisation is False else tuple(name + condition for name in UNCOVERED_IN_ORGANISATIONS)
    return Coverage(
        covers="prompts, context and tool results, through the mod and hooks",
        uncovered=UNCOVERED_WITHOUT_GATEWAY + more,
        costs=(
            "In auto mode, a call that holds a placeholder is refused. Other permission modes restore it.",
        ),
        steps=(RESTART,),
    )
