"""A provider that is chosen after the install is masked, or its prompt is stopped."""

from tests.hosts import planted


def define(box, name):
    with open(box.home / ".codex/config.toml", "a") as config:
        config.write(f'\n[model_providers.{name}]\nname = "{name}"\nbase_url = "{box.provider.url}/v1"\n')


def test_a_provider_from_before_the_install_is_masked_and_a_later_one_is_stopped(sandbox, provider):
    box = sandbox("codex")
    define(box, "earlier")
    box.install()
    define(box, "later")
    box.run(f"Write to {planted.EMAIL}", flags=["-c", "model_provider=later"])
    assert provider.turns == []
    box.run(f"Write to {planted.EMAIL}", flags=["-c", "model_provider=earlier"])
    assert provider.turns[0].placeholders("email") and provider.received([planted.EMAIL]) == []
