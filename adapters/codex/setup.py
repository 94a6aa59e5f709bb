"""Installs into Codex: the base URL of each provider, five hooks, and the trust in them."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pii.adapters.codex import coverage, proxy, trust
from pii.adapters.codex.transcripts import find_transcripts
from pii.adapters.shared import installing
from pii.core.errors import PiiError
from pii.core.setup import (
    Coverage,
    Edit,
    Key,
    Place,
    RenameTable,
    Scope,
    Settings,
    Setup,
    SetValue,
    Transcripts,
    value_at,
)
from pii.core.system.launch import hook_line
from pii.core.system.paths import short
from pii.core.system.processes import find_program

_BASE_URL = ("openai_base_url",)
_TRUST = ("hooks", "state")
_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")


def user_folder() -> Path:
    default = Path.home() / ".codex"
    folder = installing.folder_from("CODEX_HOME", default)
    return folder if folder == default else folder.resolve()


def _home(place: Place) -> Path:
    return place.folder if place.scope == "user" else user_folder()


def _config(place: Place) -> Path:
    return _home(place) / "config.toml"


def _table(data: Any, key: Key) -> Mapping[str, Any]:
    found = value_at(data, key)
    return found if isinstance(found, Mapping) else {}


def _providers_in_use(place: Place, settings: Settings) -> Iterator[tuple[Path, str]]:
    """Each provider of the user's own that the config or a profile selects, and the file that defines it."""
    config = _config(place)
    main = settings.read(config)
    for file in [config, *sorted(place.folder.glob("*.config.toml"))]:
        data = settings.read(file)
        selectors = [{**main, **data}, *_table(data, ("profiles",)).values()]
        for name in dict.fromkeys(str(value_at(one, ("model_provider",)) or "openai") for one in selectors):
            defines = value_at(data, ("model_providers", name, "base_url"))
            if name != "openai":
                yield file if defines or name not in _table(main, ("model_providers",)) else config, name


def _base_urls(place: Place, settings: Settings) -> list[tuple[Path, Key]]:
    profiles = sorted(place.folder.glob("*.config.toml"))
    found = [(_config(place), _BASE_URL)]
    found += [(file, _BASE_URL) for file in profiles if value_at(settings.read(file), _BASE_URL)]
    # Also those that nothing selects yet: a flag, an edit or an older thread can.
    defined = [
        (file, name)
        for file in (_config(place), *profiles)
        for name, provider in _table(settings.read(file), ("model_providers",)).items()
        if value_at(provider, ("base_url",))
    ]
    return found + [
        (file, ("model_providers", name, "base_url"))
        for file, name in dict.fromkeys([*_providers_in_use(place, settings), *defined])
        if name in _table(settings.read(file), ("model_providers",))
    ]


def _unrouted(place: Place, settings: Settings) -> list[str]:
    """Codex's other built-in providers, whose address no setting changes."""
    in_use = _providers_in_use(place, settings)
    return sorted(
        {name for file, name in in_use if name not in _table(settings.read(file), ("model_providers",))}
    )


def _how_to_run(event: str, command: list[str], notice: Path | None) -> dict[str, str]:
    """Codex takes no list of arguments. On Windows it gives the line to PowerShell."""
    return {"command": hook_line(command, notice, silent_mode="exec" * (event == "UserPromptSubmit"))}


def _hooks(file: Path, place: Place) -> Iterator[Edit]:
    blocking = {"UserPromptSubmit", "PreToolUse", *(["PostToolUse"] if place.direct else [])}
    base_urls = f"each base URL at 127.0.0.1 in {short(_config(place))} (put back your own, if you had one)"
    notice = installing.notice_if_gone(
        f"the hooks that name {installing.HOOK_MARKER} in {short(file)}",
        *([] if place.direct else [base_urls]),
    )
    return installing.hooks(file, place, {event: event in blocking for event in _EVENTS}, notice, _how_to_run)


def _trusted(config: Path, hook: str, digest: str) -> SetValue:
    key = (*_TRUST, hook, "trusted_hash")
    return SetValue(config, key, digest, without_pii=lambda found: None if found == digest else found)


class CodexSetup(Setup):
    uses_gateway = True
    minds_proxies = True
    tested_version = "0.177.4"

    def folder(self, scope: Scope, project: Path) -> Path:
        return user_folder() if scope == "user" else project / ".codex"

    def edits(self, place: Place, settings: Settings) -> Iterator[Edit]:
        if place.scope == "project" and not place.direct:
            raise PiiError(
                "Codex takes its base URL from the user's config only, so a project cannot be routed alone.",
                "Use `--scope user`, or add `--no-gateway` for the weaker protection of hooks alone.",
            )
        file = place.folder / "hooks.json"
        settings.read(file, comments=False)
        yield from installing.kept_out_of_git(place, file, place.folder / installing.NOTICE_FILE)
        yield from _hooks(file, place)
        yield from [] if place.direct else proxy.exemption(_home(place))
        for config, key in [] if place.direct else _base_urls(place, settings):
            yield installing.route(settings, config, key, suffix="/v1")
            if key != _BASE_URL:
                yield SetValue(config, (*key[:-1], "supports_websockets"), False)
        ours = [hook for hook in trust.hooks_in(settings.read(file)) if hook.is_ours]
        for hook, digest in zip(ours, trust.digests(ours), strict=True):
            yield _trusted(_config(place), hook.key(file), digest)

    def coverage(self, place: Place, settings: Settings) -> Coverage:
        if place.direct:
            return coverage.WITHOUT_GATEWAY
        more = tuple(f"runs with the provider `{name}`" for name in _unrouted(place, settings))
        return replace(coverage.WITH_GATEWAY, uncovered=coverage.WITH_GATEWAY.uncovered + more)

    def problems(self, place: Place, settings: Settings, cwd: Path) -> Iterator[PiiError]:
        config, file = _config(place), place.folder / "hooks.json"
        main = settings.read(config)
        ours = [hook for hook in trust.hooks_in(settings.read(file, comments=False)) if hook.is_ours]
        states = [_table(main, (*_TRUST, hook.key(file))) for hook in ours]
        if not all(state.get("trusted_hash") for state in states):
            yield PiiError("Codex does not trust pii's hooks, and skips them.", place.reinstall)
        if any(state.get("enabled") is False for state in states):
            yield PiiError("A hook of pii is switched off in Codex.", "Switch it on under /hooks in Codex.")
        for layer in dict.fromkeys(
            [config, *(folder / ".codex/config.toml" for folder in [cwd, *cwd.parents])]
        ):
            if value_at(settings.read(layer), ("features", "hooks")) is False:
                yield PiiError(f"`hooks = false` in {layer} switches off pii's hooks.", "Remove it.")
        # As paths, since Codex writes them in lower case on Windows.
        projects = {Path(name): entry for name, entry in _table(main, ("projects",)).items()}
        if place.scope == "project" and value_at(projects.get(place.project), ("trust_level",)) != "trusted":
            yield PiiError("Codex skips the hooks of a project that it does not trust.", "Trust it in Codex.")
        if not place.direct:
            yield from self._bypasses(place, settings)

    def _bypasses(self, place: Place, settings: Settings) -> Iterator[PiiError]:
        for file, key in _base_urls(place, settings):
            if not installing.is_gateway(value_at(settings.read(file), key)):
                yield PiiError(f"`{'.'.join(key)}` in {file} bypasses the gateway.", place.reinstall)
        provider = settings.read(_config(place)).get("model_provider")
        if provider in _unrouted(place, settings):
            fix = "Run `pii install --target codex --no-gateway`."
            yield PiiError(f"The provider `{provider}` cannot be routed through the gateway.", fix)
        proxy.require_exemption(_home(place), proxy.as_started(_home(place), os.environ))

    def confirm(self, place: Place, cwd: Path) -> Iterator[PiiError]:
        # With the gateway, nothing rests on the answer: it refuses a turn whose hooks have not run.
        if not (place.direct or find_program("codex")):
            return
        file = place.folder / "hooks.json"
        listed = trust.listed(_home(place), cwd if place.scope == "user" else place.project)
        ours = [hook for hook in listed if Path(hook["sourcePath"]).resolve() == file.resolve()]
        if len(ours) < len(_EVENTS):
            fix = "Start Codex, which names what is wrong with it."
            yield PiiError("Codex does not load the `hooks.json` that holds pii's hooks.", fix)
        elif not all(hook["trustStatus"] == "trusted" and hook["enabled"] for hook in ours):
            fix = "Start Codex and accept them under “Hooks need review”."
            yield PiiError("Codex reports that it does not trust pii's hooks.", fix)

    def before_removal(self, place: Place, settings: Settings) -> Iterator[RenameTable]:
        """Trust is kept by position, and the user's hooks that follow ours are about to move up."""
        file = place.folder / "hooks.json"
        hooks = list(trust.hooks_in(settings.read(file)))
        for hook in hooks:
            ours = [one for one in hooks if one.is_ours and one.event == hook.event]
            shared = {one.group for one in hooks if not one.is_ours and one.event == hook.event}
            moved = hook._replace(
                group=hook.group - sum(one.group < hook.group and one.group not in shared for one in ours),
                position=hook.position - sum(one.group == hook.group and one < hook for one in ours),
            )
            if moved != hook and not hook.is_ours:
                yield RenameTable(_config(place), (*_TRUST, hook.key(file)), moved.key(file))

    def transcripts(self, running_since: float | None) -> Transcripts:
        return find_transcripts(user_folder(), running_since is not None)
