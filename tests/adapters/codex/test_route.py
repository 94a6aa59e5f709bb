import json
from contextlib import nullcontext

import pytest

from pii.adapters.codex.route import require_gateway
from pii.core.errors import PiiError

GATEWAY = f"http://127.0.0.1:4000/{'0' * 32}/codex/v1"
OWN = f'[model_providers.own]\nbase_url = "{GATEWAY}"'


@pytest.mark.parametrize(
    ("provider", "config", "profile", "passes"),
    [
        ("openai", f'openai_base_url = "{GATEWAY}"', "", True),
        ("openai", "", "", False),
        ("openai", 'openai_base_url = "https://a.example"', f'openai_base_url = "{GATEWAY}"', False),
        ("own", "", OWN, True),
        ("other", OWN, "[[[", False),
        ("ollama", "", "", True),
        (None, "", "", True),
    ],
)
def test_the_threads_provider_must_lead_to_the_gateway(home, provider, config, profile, passes):
    (home / "config.toml").write_text(config)
    (home / "work.config.toml").write_text(profile)
    (home / "rollout.jsonl").write_text(json.dumps({"payload": {"model_provider": provider}}) + "\n{}\n")
    with nullcontext() if passes else pytest.raises(PiiError, match="does not lead"):
        require_gateway(home, str(home / "rollout.jsonl"))
