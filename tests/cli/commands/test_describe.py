def test_describe_takes_arguments_or_input_and_never_repeats_a_value(pii):
    masked = pii("mask", stdin="ines@fernpost.de, Tomas@fernpost.de").stdout
    answer = pii("describe", *masked.split(", "))
    assert answer.returncode == 0 and "same domain" in answer.stdout
    assert pii("describe", stdin=masked).stdout == answer.stdout
    assert pii("describe", "PII_EMAIL_00000000").returncode == 1
    refused = pii("describe", "ines@fernpost.de")
    assert refused.returncode == 2 and "pii mask" in refused.stderr and "fernpost" not in refused.stderr


def test_a_forgotten_value_takes_its_parts_along(pii):
    answer = pii("describe", pii("mask", stdin="Tomas@fernpost.de").stdout).stdout
    assert "domain fernpost.de" in pii("restore", stdin=answer).stdout
    pii("vault", "forget", "--yes", "Tomas@fernpost.de")
    restored = pii("restore", stdin=answer).stdout
    assert "omas" not in restored and "fernpost" not in restored
