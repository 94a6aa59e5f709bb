import pytest


def test_fetch_states_the_size_before_it_downloads(pii, home, monkeypatch):
    monkeypatch.setenv("PII_MODEL_DIR", str(home / "a file"))
    (home / "a file").write_text("")
    result = pii("model", "fetch")
    assert result.returncode == 2
    assert "3.1 GB" in result.stderr and "Set PII_MODEL_DIR" in result.stderr


@pytest.mark.models
def test_fetch_leaves_a_filled_folder_alone(pii, models):
    result = pii("model", "fetch")
    assert (result.returncode, result.stderr) == (0, "") and str(models) in result.stdout
